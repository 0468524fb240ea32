{#
    `rows` with a label that can be compared. Folding pays unless the scores are distinct, or the engine must shuffle
    for it.
#}
{% macro with_plain_labels(query, input, rows) %}
    {% set needs_spelling = rows.label and rows.label.is_spelt and rows.label.column == 'label' %}
    {% set is_distinct = sqlroc.has_distinct_scores(input, rows) %}
    {% if needs_spelling and is_distinct and sqlroc.dialect().groups_by_sorting and not rows.is_folded
        and not rows.within %}
        {{ return(sqlroc.with_usual_spellings(query, rows)) }}
    {% endif %}
    {% set pays = rows.has_few_scores or (sqlroc.dialect().folds_labels and (needs_spelling or not is_distinct))
        or (needs_spelling and rows.label.type == 'text' and input.arguments.plan == 'group') %}
    {% if rows.label and pays and not rows.is_folded %}{{ return(sqlroc.folded(query, rows)) }}{% endif %}
    {% if not needs_spelling %}{{ return(rows) }}{% endif %}
    {% set text = sqlroc.as_text('label') %}
    {% set spelt = sqlroc.extended(query, rows, 'spelt',
        {'spelling': 'case when ' ~ text ~ " in ('0', '1', 'false', 'true') then " ~ text ~ '\n            else '
            ~ sqlroc.spelling('label') ~ ' end'}) %}
    {{ return(dict(spelt, label=dict(rows.label, column='spelling'), columns=rows.columns + ['spelling'])) }}
{% endmacro %}


{# `rows` with their spelling. Two labels from the first rows are spelt out once, and only others for each row. #}
{% macro with_usual_spellings(query, rows) %}
    {% set text = sqlroc.as_text('label') %}
    {% set usual = sqlroc.add_stage(query, 'usual_labels',
        sqlroc.select([{'one': 'min(' ~ text ~ ')', 'other': 'max(' ~ text ~ ')'}],
            '(select label from ' ~ rows.name ~ ' ' ~ sqlroc.spell('limit', 2000) ~ ') as first_rows'),
        use='kept') %}
    {% set spelling -%}
        case
        {%- for label in ['one', 'other'] %}
            when {{ text }} = (select {{ label }} from {{ usual }})
                then (select {{ sqlroc.spelling(label) }} from {{ usual }})
        {%- endfor %}
            else {{ sqlroc.spelling('label') }}
        end
    {%- endset %}
    {{ return(dict(sqlroc.extended(query, rows, 'spelt', {'spelling': spelling}, use='streamed'),
        label=dict(rows.label, column='spelling'), columns=rows.columns + ['spelling'])) }}
{% endmacro %}

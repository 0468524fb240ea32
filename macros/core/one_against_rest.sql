{#
    sqlroc_rows and sqlroc_groups for each class against the rest, keyed by sqlroc_class, and
    `input` changed to describe them. `place` numbers the class of a row of the tally.

    The measure _balanced gives every other class the same total weight. An AUC under it is the
    mean of the AUCs against each of them, which is what Hand and Till average.
#}
{% macro one_against_rest(input, place) -%}
{%- set keys = input.group_keys -%}
{%- set amount = sqlroc.as_double(input.measures[''][0]) -%}
{%- set numbers = [] -%}
{%- for score in input.scores %}{% do numbers.append([loop.index]) %}{% endfor -%}
sqlroc_class_list as (select column1 as sqlroc_class from ({{ sqlroc.constant_rows(numbers, ['column1']) }}) as sqlroc_numbers),

sqlroc_class_sizes as (
    select {{ sqlroc.leading(keys) }}sqlroc_label, amount as label_size, {{ place }} as true_class, sum(amount) {{ sqlroc.over(keys + ['sqlroc_label_key']) }} as class_size
    from sqlroc_tally
    where amount > 0
),

sqlroc_groups as (
    select {{ sqlroc.leading(keys) }}sqlroc_class, n_missing
        {%- for suffix, of_negative in ({'': 'label_size', '_balanced': 'label_size / class_size', '_rows': 'label_size'} if input.plan == 'sort' else {}).items() %},
        (select coalesce(sum(label_size), 0) from sqlroc_class_sizes where true_class = sqlroc_class) as n_positive{{ suffix }},
        (select coalesce(sum({{ of_negative }}), 0) from sqlroc_class_sizes where true_class <> sqlroc_class) as n_negative{{ suffix }}
        {%- endfor %}
    from (select {{ sqlroc.leading(keys) }}coalesce(max(t.n_missing), 0) as n_missing from sqlroc_tally as t {{ sqlroc.group_by(keys) }}) as sqlroc_missing
    cross join sqlroc_class_list
),

sqlroc_rows {{ sqlroc.streamed() }} (
    select
        {{ sqlroc.leading(keys, 's') }}sqlroc_class,
        {{ sqlroc.of_each_score(input, '', 'sqlroc_class') }} as sqlroc_score,
        {{ sqlroc.as_small('case when true_class = sqlroc_class then 1 else 0 end') }} as outcome,
        {%- for suffix, of_negative in [('', amount), ('_balanced', amount ~ ' / class_size')] %}
        case when true_class = sqlroc_class then {{ amount }} else 0 end as positives{{ suffix }},
        case when true_class = sqlroc_class then 0 else {{ of_negative }} end as negatives{{ suffix }},
        {%- endfor %}
        case when true_class = sqlroc_class then 1 else 0 end as positives_rows,
        case when true_class = sqlroc_class then 0 else 1 end as negatives_rows
    from sqlroc_source as s
    {{ sqlroc.join_on('sqlroc_class_sizes', 'z', 's', keys, ['z.sqlroc_label = s.sqlroc_label']) }}
    cross join sqlroc_class_list
    where {{ sqlroc.is_complete(input) }}
)
{%- do input.update(
    classes=input.scores | map(attribute='name') | list, measures_rows=not input.fractional,
    scores=[{'name': '', 'column': 'sqlroc_score'}], listed=false, direction='higher', fractional=true,
    measures={'': none, '_balanced': none, '_rows': none}, source_keys=keys + ['sqlroc_class'], curve_keys=keys + ['sqlroc_class']) -%}
{%- endmacro %}

{% macro about_partial_auc() %}{{ return({
    'name': 'partial_auc',
    'summary': 'The area under one end of the ROC curve.',
    'notes': 'One row for each curve. Give one of min_specificity and min_sensitivity. A tie is a slanted stretch.',
    'arguments': {'min_specificity': none, 'min_sensitivity': none},
    'defines': sqlroc.partial_arguments(),
    'columns': sqlroc.class_count_columns() + [
        ['partial_auc', 'number', 'The area.'],
        ['partial_auc_standardized', 'number',
            "McClish's rescaling, from 0.5 (chance) to 1. NULL below the diagonal, as in pROC."]],
    'example': {'min_specificity': 0.9},
}) }}{% endmacro %}


{% macro partial_auc(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_partial_auc(), source, varargs, kwargs) %}
    {% set query, stretch = sqlroc.new_query(input.arguments.problems_only),
        sqlroc.partial_stretch(input, sqlroc.curve_columns()) %}
    {% set curve = sqlroc.curve_to_sum(query, input, sqlroc.rows(query, input), stretch.errors) %}
    {% set spans = sqlroc.extended(query, curve, 'spans',
        {'errors_from': stretch.errors[0], 'errors_to': stretch.errors[1]}) %}
    {% set sums = sqlroc.curve_sums(query, spans, 'totals', {'area_sum': 'sum(' ~ stretch.own ~ 's * '
        ~ sqlroc.partial_share(stretch.width, 'errors_from', 'errors_to') ~ ')'}) %}
    {% set areas = sqlroc.extended(query, sums, 'areas',
        {'area': sqlroc.ratio('area_sum', 'n_' ~ stretch.own), 'chance': 'power(' ~ stretch.width ~ ', 2) / 2'}) %}
    {{ return(sqlroc.result(query, input, areas,
        sqlroc.merged(sqlroc.as_they_are(['n_positive', 'n_negative', 'n_missing']), {'partial_auc': 'area',
            'partial_auc_standardized': 'case when area >= chance * (1 - 1e-12)\n        then (1 + (area - chance) / ('
                ~ stretch.width ~ ' - chance)) / 2 end'}))) }}
{% endmacro %}

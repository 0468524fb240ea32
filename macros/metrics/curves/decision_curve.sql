{% macro about_decision_curve() %}{{ return({
    'name': 'decision_curve',
    'summary': 'The net benefit of treating from each risk on, beside treating all and treating none.',
    'notes': 'Scores must be probabilities. The thresholds default to 0.01, 0.02 ... 0.99, and come in rising order. '
        ~ 'With no cases, all is NULL.',
    'arguments': {'thresholds': none},
    'defines': {
        'thresholds': {'kind': 'thresholds', 'within': 'share below 1', 'help': 'The risks at which one would treat.'}},
    'ignores': {'it compares each probability with the thresholds': ['digits']},
    'refuses': {'it needs probabilities': ['levels']},
    'needs_values': true,
    'columns': sqlroc.count_columns() + [
        ['net_benefit net_benefit_treat_all net_benefit_treat_none', 'number',
            'Hits for each case, less false alarms weighed by the odds of the threshold.'],
        ['net_intervention_avoided', 'number', 'Treatments saved for each case, against treating all.']],
}) }}{% endmacro %}


{% macro decision_curve(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_decision_curve(), source, varargs, kwargs) %}
    {% set query, grid = sqlroc.new_query(input.arguments.problems_only), [] %}
    {% for percent in range(1, 100) %}{% do grid.append(percent / 100) %}{% endfor %}
    {% if input.thresholds is sequence and input.thresholds is not string and none in input.thresholds %}
        {% do sqlroc.refuse('each of thresholds is needed: a risk from 0 to below 1.') %}
    {% endif %}
    {% set input = dict(input, thresholds=grid if input.thresholds is none else input.thresholds,
        faults=input.faults + sqlroc.probability_faults(input)) %}
    {% set curve = sqlroc.extended(query, sqlroc.at_thresholds(query, input, ['_rows']), 'odds', {'odds': sqlroc.ratio(
        sqlroc.as_double('threshold'), 'case when threshold < 1 and threshold >= 0 then 1 - threshold end')}) %}
    {% set cases = 'n_positive + n_negative' %}
    {{ return(sqlroc.result(query, input, curve,
        sqlroc.merged(sqlroc.as_they_are(['threshold', 'tp', 'fp', 'tn', 'fn']),
            {'net_benefit': sqlroc.ratio('tp - fp * odds', cases),
                'net_benefit_treat_all': sqlroc.ratio('n_positive - n_negative * odds', cases),
                'net_benefit_treat_none': sqlroc.ratio('0', cases),
                'net_intervention_avoided': sqlroc.ratio('tn - fn / nullif(odds, 0)', cases)}),
        ['r.threshold asc'])) }}
{% endmacro %}

{% macro about_calibration_tests() %}{{ return({
    'name': 'calibration_tests',
    'summary': 'Whether the probabilities can be taken at face value.',
    'notes': 'One row for each curve. The intercept and slope need a fit: where an engine has no recursion, only '
        ~ 'Python and the command give them.',
    'arguments': {'bins': 10, 'confidence': 0.95},
    'needs': 'values',
    'fits_by_rounds': true,
    'columns': sqlroc.class_count_columns() + [
        ['observed_expected observed_expected_low observed_expected_high', 'number',
            'The positives seen over those expected; 1 is right.'],
        ['calibration_intercept calibration_intercept_low calibration_intercept_high', 'number',
            'What the log odds lack, with the slope held at 1; 0 is right.'],
        ['calibration_slope calibration_slope_low calibration_slope_high', 'number',
            'Below 1, the probabilities are too extreme.'],
        ['spiegelhalter_z spiegelhalter_p', 'number', 'The test of the Brier score against its expectation.'],
        ['hosmer_lemeshow hosmer_lemeshow_p', 'number',
            'The test over bins of equal size, with as many degrees of freedom as bins. '
                ~ 'NULL with `cluster`, which ties the bins together.']],
}) }}{% endmacro %}


{% macro calibration_tests(source=none) %}
    {% set input = sqlroc.read_input(sqlroc.about_calibration_tests(), source, varargs, kwargs) %}
    {% set query = sqlroc.new_query(input.arguments.problems_only) %}
    {% set rows = sqlroc.rows(query, input, ['_cases', '_squares'], within=sqlroc.cluster_for(input, ['_squares']),
        faults=sqlroc.probability_faults(input)) %}
    {% set p = sqlroc.value_where('score between 0 and 1', sqlroc.as_double('score')) %}
    {% set surprises = sqlroc.losses(p).log_loss %}
    {% set counts = sqlroc.with_every_curve(query, input, sqlroc.per_score(query, input, rows)) %}
    {% set cells = sqlroc.extended(query, counts, 'cells',
        {'p': sqlroc.zero_below(p, '1e-30'), 'x': surprises[1] ~ '\n            + ' ~ surprises[0][1:]},
        use='kept') %}
    {% set fit = sqlroc.logistic_fit(query, input, cells, [0, 1]) if sqlroc.can_fit(input) else none %}
    {% if fit and fit.get('is_round') %}{{ return(sqlroc.round_result(query, input, fit)) }}{% endif %}

    {% set sums, columns = sqlroc.calibration_sums(query, input, cells, fit) %}
    {% set tested = sqlroc.with_p_values(query, sums, {'spiegelhalter_p': 'spiegelhalter_z'}) %}
    {% do columns.update(sqlroc.as_they_are(['n_positive', 'n_negative', 'n_missing', 'spiegelhalter_z',
        'spiegelhalter_p', 'hosmer_lemeshow', 'hosmer_lemeshow_p'])) %}
    {% if input.cluster %}
        {{ return(sqlroc.result(query, input, tested,
            dict(columns, hosmer_lemeshow=sqlroc.null_double(), hosmer_lemeshow_p=sqlroc.null_double()))) }}
    {% endif %}
    {{ return(sqlroc.result(query, input,
        sqlroc.joined(query, tested, 'all_tests', sqlroc.hosmer_lemeshow(query, input, cells),
            ['hosmer_lemeshow', 'hosmer_lemeshow_p'], cells.curve_keys),
        columns)) }}
{% endmacro %}


{#
    Each statistic is a sum of residuals times something, and has the variance that the probabilities imply. Under
    unequal weights or clusters it has that of the residuals themselves, where this is larger.
#}
{% macro calibration_sums(query, input, cells, fit) %}
    {% set is_plain, keys = not input.is_weighted and not input.cluster, cells.curve_keys %}
    {% set terms = {'expected': ['p', 'p', none],
        'spiegelhalter': ['(1 - p) * (1 - 2 * p)', '-p * (1 - 2 * p)', 'power(1 - 2 * p, 2) * p * (1 - p)']} %}
    {% set complements = {'spiegelhalter': '(1 - p)'} %}
    {% set fitted, lines = cells, {} %}
    {% if fit %}
        {% for name, kind in {'intercept': 0, 'slope': 1}.items() %}
            {% for column in ['a', 'b', 'centre'] %}
                {% do lines.update({name ~ '_' ~ column: 'max(case when has_slope = ' ~ kind
                    ~ ' and converged = 1 then ' ~ column ~ ' end)'}) %}
            {% endfor %}
        {% endfor %}
        {% set joined = sqlroc.joined(query, cells, 'fitted',
            sqlroc.then(query, fit, 'lines', [keys, lines], group_by=keys, use='kept'), lines | list, keys) %}
        {% set linear, decayed = {}, {} %}
        {% for name in ['intercept', 'slope'] %}
            {% set own, lever = sqlroc.logistic_terms(name ~ '_z', name ~ '_e'),
                '(x - slope_centre)' if name == 'slope' else '1' %}
            {% do linear.update({name ~ '_z': name ~ '_a + ' ~ name ~ '_b * (x - ' ~ name ~ '_centre)'}) %}
            {% do decayed.update({name ~ '_e': own.e}) %}
            {% do complements.update({name: own.positive}) %}
            {% do terms.update({name: [sqlroc.times(own.positive, lever), sqlroc.times(own.negative, lever),
                sqlroc.times(own.bend, sqlroc.times(lever, lever))]}) %}
        {% endfor %}
        {% set fitted = sqlroc.extended(query, sqlroc.extended(query, joined, 'linear', linear), 'decayed', decayed,
            use='fenced') %}
    {% endif %}
    {% set columns, blocks, more = {}, [], {} %}
    {% for name, (positive, negative, bend) in terms.items() %}
        {% if not is_plain or not bend or name == 'spiegelhalter' %}
            {% do columns.update({name ~ '_pos': positive, name ~ '_neg': negative}) %}
            {% do blocks.append(sqlroc.parts_of(name)) %}
        {% endif %}
        {% if bend %}{% do more.update({name ~ '_bend': ['sum', '(positives + negatives) * ' ~ bend]}) %}{% endif %}
        {% if bend and input.is_weighted %}
            {% do more.update({name
                ~ '_if_positive': ['sum',
                '(positives + negatives) * ' ~ bend ~ '\n            * ' ~ complements[name]]}) %}
        {% endif %}
    {% endfor %}
    {% for class in (['positive', 'negative'] if input.is_weighted else []) %}
        {% do more.update({class ~ '_squares': ['sum', class ~ 's_squares']}) %}
    {% endfor %}
    {% for name in lines %}{% do more.update({name: ['max', name]}) %}{% endfor %}
    {% set sums = sqlroc.checked(query,
        sqlroc.moments(query, sqlroc.extended(query, fitted, 'terms', columns, use='fenced'), blocks, more)) %}

    {% set factor = sqlroc.few_units_factor('units') if input.cluster else '1' %}
    {% set of_sum, errors, weights = ['1', '0', '1', '0'], {}, [] %}
    {% for class, other in [['positive', 'negative'], ['negative', 'positive']] %}
        {% do weights.append('coalesce(' ~ sqlroc.ratio(class ~ '_squares', 'n_' ~ class) ~ ', '
            ~ sqlroc.ratio(other ~ '_squares', 'n_' ~ other) ~ ')') %}
    {% endfor %}
    {% for name in (terms | list)[1:] %}
        {% set implied = name ~ '_bend' if not input.is_weighted
            else weights[0] ~ ' * ' ~ name ~ '_if_positive\n            + ' ~ weights[1] ~ ' * abs(' ~ name ~ '_bend - '
                ~ name ~ '_if_positive)' %}
        {% set seen = none if is_plain
            else sqlroc.times(factor,
                '(' ~ sqlroc.form(of_sum, of_sum, sqlroc.moment_table(sums, sqlroc.parts_of(name))) ~ ')') %}
        {% set is_even = '' if input.cluster
            else '\n            or (positive_squares + negative_squares) * (positive_units + negative_units) < (1 + '
                ~ '1e-9) * power(n_positive + n_negative, 2)' %}
        {% do errors.update({name ~ '_error': 'sqrt(nullif('
            ~ (implied if is_plain
            else 'case when ' ~ implied ~ '\n            >= ' ~ seen ~ is_even ~ '\n            then ' ~ implied
                ~ '\n            else ' ~ seen ~ ' end')
            ~ ', 0))'}) %}
    {% endfor %}
    {% set of_ratio = ['(-ratio)', '1', '(-ratio)', '0'] %}
    {% set ratios = sqlroc.extended(query, sums, 'errors',
        sqlroc.merged(errors, {'ratio': sqlroc.ratio('n_positive', 'expected_pos + expected_neg'),
            'z': sqlroc.critical_z(input.arguments.confidence)}),
        use='fenced') %}
    {% set margins = sqlroc.extended(query, ratios, 'margins',
        {'spiegelhalter_z': '(spiegelhalter_pos + spiegelhalter_neg) / spiegelhalter_error',
            'ratio_margin': sqlroc.exp('z * sqrt(abs('
                ~ sqlroc.times(factor,
                '(' ~ sqlroc.form(of_ratio, of_ratio, sqlroc.moment_table(sums, sqlroc.parts_of('expected'))) ~ ')')
                ~ ')) / nullif(n_positive, 0)')},
        use='fenced') %}
    {% set shown = {'observed_expected': 'ratio', 'observed_expected_low': 'ratio / ratio_margin',
        'observed_expected_high': 'ratio * ratio_margin'} %}
    {% for name, value in {'intercept': 'intercept_a - intercept_centre', 'slope': 'slope_b'}.items() %}
        {% for end, margin in {'': '', '_low': ' - z * ', '_high': ' + z * '}.items() %}
            {% do shown.update({'calibration_' ~ name ~ end: sqlroc.null_double() if not fit
                else value ~ (margin ~ name ~ '_error / nullif(' ~ name ~ '_bend, 0)' if margin else '')}) %}
        {% endfor %}
    {% endfor %}
    {{ return([margins, shown]) }}
{% endmacro %}


{#
    The sum of the bins' squared z, and its chi-squared tail. That tail is a finite series with one term for every two
    degrees of freedom, so the bins' own rows hold its terms; an odd number adds the normal tail.
#}
{% macro hosmer_lemeshow(query, input, cells) %}
    {% set keys = cells.curve_keys %}
    {% set ranked = sqlroc.extended(query, sqlroc.ranked(query, dict(cells, riding={}, checks=[]), {'': 'score'}),
        'expected', {'positives_expected': 'positives * p', 'negatives_expected': 'negatives * p'}) %}
    {% set bins = sqlroc.summed_bins(query,
        dict(ranked, bin=sqlroc.rank_bin('n_positive - tp + n_negative - fp', input.arguments.bins)), 'score',
        'score') %}
    {% set totals = sqlroc.extended(query, sqlroc.with_bin_tests(query, sqlroc.with_bin_weights(query, bins)),
        'chi_squared',
        {'chi': sqlroc.of_group('sum', 'bin_z * bin_z', keys), 'freedom': 'count(bin_z) ' ~ sqlroc.over(keys),
            'untested': 'count(case when bin is not null and bin_z is null then 1 end) ' ~ sqlroc.over(keys),
            'term': 'row_number() ' ~ sqlroc.over(keys, [sqlroc.sorted_by('bin')], none)}) %}
    {% set powers = sqlroc.extended(query, totals, 'powers', {'exponent': sqlroc.as_double('term - 1') ~ ' + '
        ~ sqlroc.as_double(sqlroc.spell('mod', 'freedom', 2)) ~ ' / 2'}) %}
    {% set series = sqlroc.extended(query, powers, 'series',
        {'log_term': 'exponent * ' ~ sqlroc.ln('nullif(chi, 0) / 2')
            ~ ' - chi / 2\n            - sum(case when exponent = 0 then 0 when exponent < 1 then '
            ~ sqlroc.double_constant('-0.12078223763524522') ~ ' else ' ~ sqlroc.ln('exponent') ~ ' end)\n            '
            ~ sqlroc.over(keys, ['term asc'])}) %}
    {% set summed = sqlroc.summed(query, series, 'tail', keys,
        {'hosmer_lemeshow': 'case when max(untested) = 0 then max(chi) end', 'root': 'sqrt(max(chi))',
            'is_odd': sqlroc.spell('mod', 'max(freedom)', 2),
            'series': sqlroc.sum_where('2 * term <= freedom and log_term > -700', sqlroc.exp('log_term'))}) %}
    {{ return(sqlroc.extended(query, sqlroc.with_p_values(query, summed, {'normal_tail': 'root'}), 'hosmer_lemeshow',
        {'hosmer_lemeshow_p': 'case when hosmer_lemeshow = 0 then 1 when hosmer_lemeshow > 0 then '
            ~ sqlroc.at_most('series + is_odd * normal_tail', 1) ~ ' end'})) }}
{% endmacro %}

-- sqlroc for DuckDB 1.5 and later, as table macros. MIT licence.
-- `make generated` writes this from macros/. See docs/plain-sql.md.
--
--     .read sql/duckdb/install.sql
--     from sqlroc.roc_auc('scored', score := 'p', label := 'churned', group_by := ['region']);
--
HOW_IT_WORKS

create schema if not exists sqlroc;
drop schema if exists sqlroc_internal cascade;
create schema sqlroc_internal;

LIBRARY

-- 4. Reading a call.

create macro sqlroc_internal.joined(texts, separator) as coalesce(list_aggregate(texts, 'string_agg', separator), '');

-- The arguments that were given, each with its items as text. Those of a mapping also have keys.
create macro sqlroc_internal.given(arguments) as list_filter(
    list_transform(list_zip(json_keys(arguments), json_extract(arguments, '$.*')), lambda entry: {
        'name': entry[1],
        'type': json_type(entry[2]),
        'keys': json_keys(entry[2]),
        'items': case json_type(entry[2])
            when 'ARRAY' then json_extract_string(entry[2], '$[*]')
            when 'OBJECT' then json_extract_string(entry[2], '$.*')
            else [json_extract_string(entry[2], '$')] end}),
    lambda own: case
        when own['name'] = 'threshold' then own['items'] is distinct from ['']
        when own['name'] = 'weighted' then own['items'] = ['true']
        else own['type'] <> 'NULL' and (len(own['items']) > 0 or not suffix(own['name'], '_by')) end);

create macro sqlroc_internal.facts(given) as flatten(list_transform(given, lambda own: [
        own['name'],
        if(own['type'] = 'VARCHAR', own['name'] || ' column', ''),
        if(own['type'] = 'OBJECT', own['name'] || ' mapping', ''),
        if(len(own['items']) > 1, 'several ' || own['name'], ''),
        if(list_unique(own['items']) < len(own['items']), 'repeated ' || own['name'], '')]
    || list_transform(own['items'], lambda item: concat(own['name'], ' = ', item))));

create macro sqlroc_internal.argument(given, name) as given[list_position(list_transform(given, lambda one: one['name']), name)];

-- The sections of a template, once for each turn of their loops.
create macro sqlroc_internal.sections(template, given) as flatten(list_transform(
    list_transform(string_split('always' || template, e'\n-- '), lambda text:
        regexp_extract(text, '^(?:for each (?:of (.*?)|(\w+)))? ?(?:if (.*)|always)?(\n(?s:.*)|$)', ['words', 'each', 'condition', 'body'])),
    lambda section: list_transform(
        case when section['each'] = '' then string_split(replace(section['words'], '''', ''), ', ')
            else cast(range(1, coalesce(len(sqlroc_internal.argument(given, section['each'])['items']), 0) + 1) as varchar[]) end,
        lambda turn: {
            'condition': replace(section['condition'], '@', turn),
            'body': replace(section['body'], if(section['each'] = '', '@', '#'), turn)})));

-- In each alternative, the facts that must be false come last.
create macro sqlroc_internal.holds(condition, facts) as condition = '' or list_contains(
    list_transform(string_split(condition, ' or '), lambda term:
        list_has_all(facts, string_split(regexp_replace('sqlroc and ' || term, ' and no .*', ''), ' and '))
        and not list_has_any(facts, string_split(' and ' || term, ' and no ')[2:])), true);

create macro sqlroc_internal.chosen(template, given, facts) as sqlroc_internal.joined(list_transform(
    sqlroc_internal.sections(template, given), lambda part: if(sqlroc_internal.holds(part['condition'], facts), part['body'], '')), '');

-- 5. Filling holes. Names and values never enter a query unquoted.

create macro sqlroc_internal.text_sql(text) as coalesce('''' || replace(text, '''', '''''') || '''', 'cast(null as varchar)');

create macro sqlroc_internal.name_sql(text) as '"' || replace(text, '"', '""') || '"';

create macro sqlroc_internal.list_sql(texts) as
    '[' || sqlroc_internal.joined(list_transform(texts, lambda one: sqlroc_internal.text_sql(one)), ', ') || ']';

-- By way of text, the decimal 0.1 becomes the nearest double. A whole threshold stays exact.
create macro sqlroc_internal.number_sql(name, text) as case
    when name = 'sign' then if(text = 'lower', '(-1)', '1')
    when name = 'threshold' and regexp_full_match(text, '-?[0-9]+') then '(' || text || ')'
    else 'cast(' || sqlroc_internal.text_sql(text) || ' as double)' end;

create macro sqlroc_internal.of_model(name, keys, items, model) as sqlroc_internal.number_sql(name, case
    when coalesce(len(keys), 0) = 0 then items[1]
    when name = 'sign' or list_contains(keys, model) then items[list_position(keys, model)]
    else error('sqlroc: threshold has no value for some models.') end);

-- How many of the `cuts` a score reaches, as a balanced tree of comparisons. Each leaf
-- opens the branches that start at it, and closes those that end with it.
create macro sqlroc_internal.search_sql(cuts, falls_short) as sqlroc_internal.joined(list_transform(
    range(1 << cast(ceil(log2(len(cuts) + 1)) as integer)), lambda leaf: concat(
        sqlroc_internal.joined(list_transform(
            list_filter([1024, 512, 256, 128, 64, 32, 16, 8, 4, 2, 1], lambda half: half <= len(cuts) and leaf % (2 * half) = 0),
            lambda half: 'case when ' || coalesce('given_score' || falls_short || cuts[leaf + half], 'true') || ' then '), ''),
        leaf, repeat(' end', bit_count(xor(leaf, leaf + 1)) - 1))), ' else ');

create macro sqlroc_internal.cuts_sql(cuts, is_single) as list_transform(cuts, lambda cut:
    'cast(''' || if(is_single, sqlroc_internal.as_single(cut), cut) || ''' as double)');

-- A hole is `form argument place`. With no form, it is a number; `sign` is that of the direction.
create macro sqlroc_internal.filling(form, name, place, keys, items, scores, is_lower) as case form
    when '' then sqlroc_internal.of_model(name, keys, items, scores[place])
    when 'each' then '[' || sqlroc_internal.joined(list_transform(scores, lambda model: sqlroc_internal.of_model(name, keys, items, model)), ', ') || ']'
    when 'cases' then if(len(keys) > 0,
        sqlroc_internal.joined(list_transform(keys, lambda model, own:
            'when ' || sqlroc_internal.text_sql(model) || ' then ' || sqlroc_internal.number_sql(name, items[own])), ' ')
            || if(name = 'sign', ' else 1', ' else error(''sqlroc: threshold has no value for some models.'')'),
        format('when '''' then {0} else {0}', sqlroc_internal.number_sql(name, items[1])))
    when 'text' then sqlroc_internal.text_sql(items[coalesce(place, 1)])
    when 'name' then coalesce(replace(items[coalesce(place, 1)], '''', ''''''), '')
    when 'column' then coalesce(sqlroc_internal.name_sql(items[coalesce(place, if(len(items) = 1, 1, 0))]),
        error('sqlroc: ' || name || ' is needed, as one name.'))
    when 'table' then 'query_table(' || sqlroc_internal.text_sql(items[1]) || ')'
    when 'size' then cast(coalesce(len(items), 0) as varchar)
    when 'list' then sqlroc_internal.list_sql(if(name = 'score', scores, items))
    when 'mapped' then sqlroc_internal.list_sql(keys)
    when 'numbers' then 'cast(' || sqlroc_internal.list_sql(items) || ' as double[])'
    when 'key' then 'row(' || sqlroc_internal.joined(list_transform(items, lambda key: sqlroc_internal.name_sql(key)), ', ') || ')'
    else list_transform([sqlroc_internal.cuts_sql(list_sort(list_distinct(cast(items as double[])), 'asc'), form = 'search_single')], lambda ordered:
        sqlroc_internal.search_sql(if(is_lower, ordered[-1:1:-1], ordered), if(is_lower, ' > ', ' < ')))[1] end;

create macro sqlroc_internal.filled(text, given) as sqlroc_internal.joined(list_transform(
    list_transform(
        list_transform(string_split(text, '`'), lambda piece, position: {
            'text': if(position % 2 = 1, piece, null),
            'words': regexp_extract(piece, '^(?:([a-z_]+) )?([a-z_]+) ?([0-9]*)$', ['form', 'name', 'place'])}),
        lambda parsed: struct_insert(parsed,
            own := sqlroc_internal.argument(given, if(parsed['words']['name'] = 'sign', 'direction', parsed['words']['name'])),
            score := sqlroc_internal.argument(given, 'score'), direction := sqlroc_internal.argument(given, 'direction'))),
    lambda hole: coalesce(hole['text'], sqlroc_internal.filling(
        hole['words']['form'], hole['words']['name'], try_cast(hole['words']['place'] as integer), hole['own']['keys'], hole['own']['items'],
        if(hole['score']['type'] = 'OBJECT', hole['score']['keys'], hole['score']['items']), hole['direction']['items'] = ['lower']))), '');

-- 6. Putting a query together.

create macro sqlroc_internal.part(text, name) as split_part(split_part(text, e'\n=== ' || name || e'\n', 2), e'\n\n', 1);

create macro sqlroc_internal.recipe(name) as e'\n' || sqlroc_internal.part(sqlroc_internal.recipes(), name);

create macro sqlroc_internal.stage(name) as sqlroc_internal.joined(list_transform(
    string_split(sqlroc_internal.part(sqlroc_internal.stages(), name), '~'), lambda piece, position:
        if(position % 2 = 1, piece, sqlroc_internal.part(sqlroc_internal.phrases(), piece))), '');

create macro sqlroc_internal.chain(steps) as sqlroc_internal.joined(list_transform(steps, lambda step, number: e'\nsqlroc_' || split_part(step, ' ', 1) || e'\n' || replace(replace(
        sqlroc_internal.stage(regexp_replace(split_part(step, ' by ', 1), '^([a-z_]+)_[0-9]+', '\1')),
        '`previous`', 'sqlroc_' || split_part(coalesce(steps[number - 1], ''), ' ', 1)),
        '`keys`', concat_ws(', ', 'group_1', nullif(split_part(step, ' by ', 2), '')))
    || e'\n-- always\n),\n-- always'), '');

-- Counts of single cases are shown as whole numbers.
create macro sqlroc_internal.whole_query(stages, facts) as replace(replace(
    regexp_replace('with' || stages || e'\nselect * from sqlroc_shown', 'LAST_COMMA', '\1', 'g'),
    '`COUNT`', if(list_has_any(facts, ['count', 'counts', 'table', 'weight']), 'double', 'bigint')),
    '`CASES`', if(list_has_any(facts, ['count', 'counts']), 'double', 'bigint'));

-- Read it from the inside out. Each step adds to the one item of a list, which is quick to bind.
create macro sqlroc_internal.query(macro, arguments) as list_transform(list_transform(list_transform(list_transform(
    list_transform(list_transform([sqlroc_internal.given(arguments)],
    lambda known: {'given': known, 'facts': ['sqlroc', macro] || sqlroc_internal.facts(known)}),
    lambda call: {'given': call['given'], 'facts': call['facts']
        || string_split(sqlroc_internal.chosen(sqlroc_internal.recipe('facts'), call['given'], call['facts']), e'\n')}),
    lambda call: struct_insert(call, steps := string_split(sqlroc_internal.chosen(sqlroc_internal.joined(
        list_transform(['opening', macro, 'closing'], lambda part: sqlroc_internal.recipe(part)), e'\n-- always'),
        call['given'], call['facts']), e'\n')[2:])),
    lambda call: {'given': call['given'], 'text': coalesce(
        list_filter(call['steps'], lambda step: prefix(step, 'sqlroc: '))[1],
        sqlroc_internal.whole_query(sqlroc_internal.chosen(sqlroc_internal.chain(call['steps']), call['given'], call['facts']), call['facts']))}),
    lambda call: sqlroc_internal.filled(call['text'], call['given'])),
    lambda sql: if(prefix(sql, 'sqlroc: '), error(sql), sql))[1];

-- 7. The macros. Each has all the input parameters, and passes them on in this order.

create macro sqlroc_internal.call(macro, own, INPUTS)
as sqlroc_internal.query(macro, to_json(struct_concat(own, {INPUT_FIELDS})));


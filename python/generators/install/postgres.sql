-- sqlroc for PostgreSQL: classifier evaluation as table functions. MIT licence.
-- Generated from macros/ by `python -m generators`; do not edit. See docs/plain-sql.md.
--
--     psql -q -f sql/postgres/install.sql
--     select * from sqlroc.roc_auc('scored', score => 'p', label => 'churned', group_by => array['region']);
--
HOW_IT_WORKS
-- A query runs with the caller's own privileges.

begin;

-- Whoever owns the two schemas needs no right to create others. A function's parameters and columns cannot be changed
-- in place, so those of another version are dropped. That fails, and nothing is changed, if a view needs one.
do $$
declare
    stale regprocedure;
begin
    if to_regnamespace('sqlroc') is null then create schema sqlroc; end if;
    if to_regnamespace('sqlroc_internal') is null then create schema sqlroc_internal; end if;
    for stale in
        select oid from pg_proc
        where pronamespace = to_regnamespace('sqlroc_internal')
            or pronamespace = to_regnamespace('sqlroc') and prosrc like '%sqlroc\_internal.run(%'
                and obj_description(to_regnamespace('sqlroc_internal')) is distinct from 'SIGNATURES'
    loop
        execute 'drop routine ' || stale;
    end loop;
end $$;
comment on schema sqlroc_internal is 'SIGNATURES';

create function sqlroc_internal.fail(message text) returns float8 language plpgsql as $$
begin raise exception '%', message using errcode = 'data_exception'; end $$;

LIBRARY

-- 4. Reading a call.

-- The arguments that were given. One that ends in _column or _by_model is another form of the one without.
create function sqlroc_internal.given(arguments json) returns json language sql stable as $$
    select json_object_agg(name, value) from (
        select distinct on (name) name, value
        from json_each(arguments), regexp_replace(key, '_(column|by_model)$', '') as name
        where case when key = 'threshold' then value::text <> '"NaN"'
            else value::text not in ('null', 'false') and (value::text <> '[]' or key not like '%\_by') end
        order by name, key desc
    ) as given $$;

-- An argument's items as text. Those of a mapping also have keys.
create function sqlroc_internal.items(argument json) returns text[] language sql immutable as $$
    select case coalesce(json_typeof(argument), '')
        when '' then '{}'
        when 'array' then array(select json_array_elements_text(argument))
        when 'object' then array(select value from json_each_text(argument))
        else array[argument #>> '{}'] end $$;

create function sqlroc_internal.keys(argument json) returns text[] language sql immutable as $$
    select case when json_typeof(argument) = 'object' then array(select json_object_keys(argument)) end $$;

-- JSON holds the numbers that are not finite as text.
create function sqlroc_internal.facts(given json) returns text[] language sql immutable as $$
    select array(select unnest(array[
            key,
            case when json_typeof(value) = 'string' and items[1] not in ('Infinity', '-Infinity', 'NaN') then key || ' column' end,
            case when json_typeof(value) = 'object' then key || ' mapping' end,
            case when cardinality(items) > 1 then 'several ' || key end,
            (select 'repeated ' || key from unnest(items) as item having count(distinct item) < count(*))]
        || array(select key || ' = ' || item from unnest(items) as item))
    from json_each(given), sqlroc_internal.items(value) as items) $$;

-- In each alternative, the facts that must be false come last.
create function sqlroc_internal.holds(condition text, facts text[]) returns boolean language plpgsql immutable as $$
declare
    term text;
    words text[];
begin
    foreach term in array string_to_array(condition, ' or ') loop
        words := string_to_array('sqlroc and ' || term, ' and no ');
        if facts @> string_to_array(words[1], ' and ') and not facts && words[2:] then return true; end if;
    end loop;
    return condition = '';
end $$;

-- The sections of a template that apply, with their loops written out.
create function sqlroc_internal.chosen(template text, given json, facts text[]) returns text language plpgsql immutable as $$
declare
    section text;
    heading text;
    body text;
    loop_over text;
    turn text;
    chosen text := '';
begin
    foreach section in array string_to_array('always' || template, e'\n-- ') loop
        heading := split_part(section, e'\n', 1);
        body := substr(section, length(heading) + 1);
        loop_over := substr(split_part(' ' || heading, ' if ', 1), 11);
        foreach turn in array case
            when loop_over = '' then array['']
            when loop_over like 'of %' then string_to_array(replace(substr(loop_over, 4), '''', ''), ', ')
            else array(select generate_series(1, cardinality(sqlroc_internal.items(given -> loop_over)))::text) end
        loop
            if sqlroc_internal.holds(replace(split_part(' ' || heading, ' if ', 2), '@', turn), facts) then
                chosen := chosen || case when loop_over = '' then body
                    else replace(body, case when loop_over like 'of %' then '@' else '#' end, turn) end;
            end if;
        end loop;
    end loop;
    return chosen;
end $$;

-- 5. Filling holes. Names and values never enter a query unquoted.

-- A whole threshold stays exact.
create function sqlroc_internal.number_sql(name text, number text) returns text language sql immutable as $$
    select case when name = 'sign' then case when number = 'lower' then '(-1)' else '1' end
        when name = 'threshold' and number ~ '^-?[0-9]+$' then '(' || number || ')'
        else quote_nullable(number) || '::float8' end $$;

create function sqlroc_internal.of_model(name text, argument json, model text) returns text language sql as $$
    select sqlroc_internal.number_sql(name, case
        when json_typeof(argument) is distinct from 'object' then argument #>> '{}'
        when name = 'sign' or argument -> model is not null then argument ->> model
        else sqlroc_internal.fail('sqlroc: threshold has no value for some models.')::text end) $$;

-- A hole is `form argument place`. With no form, it is a number; `sign` is that of the direction.
create function sqlroc_internal.filling(hole text, given json) returns text language plpgsql as $$
declare
    words text[] := regexp_match(hole, '^(?:([a-z_]+) )?([a-z_]+) ?([0-9]+)?$');
    name text := words[2];
    place integer := words[3];
    argument json := given -> case when name = 'sign' then 'direction' else name end;
    items text[] := sqlroc_internal.items(argument);
    scores text[] := coalesce(sqlroc_internal.keys(given -> 'score'), sqlroc_internal.items(given -> 'score'));
begin
    case coalesce(words[1], '')
        when '' then return sqlroc_internal.of_model(name, argument, scores[place]);
        when 'each' then return 'array[' || string_agg(sqlroc_internal.of_model(name, argument, model), ', ') || ']' from unnest(scores) as model;
        when 'cases' then return coalesce(
                string_agg(format('when %L then %s', model, sqlroc_internal.of_model(name, argument, model)), ' ') || case when name = 'sign' then ' else 1'
                    else ' else sqlroc_internal.fail(''sqlroc: threshold has no value for some models.'')' end,
                format('when '''' then %1$s else %1$s', sqlroc_internal.number_sql(name, items[1])))
            from unnest(sqlroc_internal.keys(argument)) as model;
        when 'text' then return quote_nullable(items[coalesce(place, 1)]) || '::text';
        when 'name' then return coalesce(replace(items[coalesce(place, 1)], '''', ''''''), '');
        when 'column' then return coalesce(quote_ident(items[coalesce(place, nullif(cardinality(items) = 1, false)::integer)]),
            sqlroc_internal.fail('sqlroc: ' || name || ' is needed, as one name.')::text);
        when 'table' then return items[1]::regclass;
        when 'size' then return cardinality(items);
        when 'list' then return quote_literal(case when name = 'score' then scores else items end) || '::text[]';
        when 'mapped' then return quote_literal(sqlroc_internal.keys(argument)) || '::text[]';
        when 'numbers' then return quote_literal(items) || '::float8[]';
        when 'key' then return 'jsonb_build_object(' || string_agg(format('%1$L, %1$I', item), ', ') || ')' from unnest(items) as item;
    end case;
end $$;

create function sqlroc_internal.filled(text text, given json) returns text language sql as $$
    with pieces as (select * from unnest(string_to_array(text, '`')) with ordinality as pieces (piece, place)),
    holes as materialized (select piece, sqlroc_internal.filling(piece, given) as filling from pieces where place % 2 = 0 group by piece)
    select string_agg(case when place % 2 = 0 then filling else piece end, '' order by place) from pieces left join holes using (piece) $$;

-- A score of text is an error, and true counts as 1.
create function sqlroc_internal.as_score(score anyelement, name text) returns anyelement language sql immutable parallel safe as $$
    select score $$;
create function sqlroc_internal.as_score(score boolean, name text) returns integer language sql immutable parallel safe as $$
    select score::integer $$;
create function sqlroc_internal.as_score(score text, name text) returns float8 language sql as $$
    select sqlroc_internal.fail(replace('sqlroc: TEXT_SCORE', 'NAME', name)) $$;

-- 6. Putting a query together, and running it.

create function sqlroc_internal.part(text text, name text) returns text language sql immutable as $$
    select e'\n' || split_part(split_part(text, e'\n=== ' || name || e'\n', 2), e'\n\n', 1) $$;

create function sqlroc_internal.query(macro text, arguments json) returns text language plpgsql as $$
declare
    given json := sqlroc_internal.given(arguments);
    facts text[] := array['sqlroc', macro] || sqlroc_internal.facts(given);
    library text := sqlroc_internal.stages();
    recipes text := sqlroc_internal.recipes();
    step text;
    previous text := '';
    stages text := '';
begin
    facts := facts || string_to_array(sqlroc_internal.chosen(sqlroc_internal.part(recipes, 'facts'), given, facts), e'\n');
    foreach step in array (string_to_array(sqlroc_internal.chosen(concat_ws(e'\n-- always',
        sqlroc_internal.part(recipes, 'opening'), sqlroc_internal.part(recipes, macro), sqlroc_internal.part(recipes, 'closing')), given, facts), e'\n'))[2:]
    loop
        if step like 'sqlroc: %' then perform sqlroc_internal.fail(sqlroc_internal.filled(step, given)); end if;
        stages := stages || e'\nsqlroc_' || split_part(step, ' ', 1) || replace(replace(
            (select string_agg(case when place % 2 = 1 then piece else substr(sqlroc_internal.part(sqlroc_internal.phrases(), piece), 2) end, '' order by place)
                from unnest(string_to_array(sqlroc_internal.part(library, regexp_replace(split_part(step, ' by ', 1), '^([a-z_]+)_[0-9]+', '\1')), '~'))
                with ordinality as pieces (piece, place)),
            '`previous`', 'sqlroc_' || split_part(previous, ' ', 1)),
            '`keys`', concat_ws(', ', 'group_1', nullif(split_part(step, ' by ', 2), ''))) || e'\n-- always\n),\n-- always';
        previous := step;
    end loop;
    return sqlroc_internal.filled(regexp_replace('with' || sqlroc_internal.chosen(stages, given, facts) || e'\nselect ',
        'LAST_COMMA', '\1', 'g'), given) || (
        -- The columns, with the types that the macro's function declares.
        select string_agg(format('%I::%s', name, type::regtype), ', ' order by place) || ' from sqlroc_shown'
        from pg_proc, unnest(proargnames, proallargtypes, proargmodes) with ordinality as parameter (name, type, mode, place)
        where pronamespace = 'sqlroc'::regnamespace and proname = macro and mode = 't'
            and ('predicted' = any(proargnames[:pronargs])) = (arguments -> 'predicted' is not null));
end $$;

-- Compiling these long expressions takes longer than running them. A query's own checks can only
-- fail by casting their message to a number; that is turned back into the message.
create function sqlroc_internal.run(macro text, arguments anyelement) returns setof record language plpgsql stable
set jit = off set standard_conforming_strings = on set extra_float_digits = 3 as $$
begin
    return query execute sqlroc_internal.query(macro, to_json(arguments));
exception when invalid_text_representation then
    if sqlerrm not like '%sqlroc: %' then raise; end if;
    perform sqlroc_internal.fail(substring(sqlerrm from '(sqlroc: .*[.?])'));
end $$;

-- 7. The functions. Each has its `own` parameters, and then all the input ones.

create procedure sqlroc_internal.define(macro text, summary text, own text, columns text) language plpgsql as $body$
declare
    parameters text := 'source regclass, ' || own || ', INPUTS';
    typed text := regexp_replace(parameters, '=(''[^'']*''|[^,]*)', '', 'g');
    names text := regexp_replace(typed, ' [^ ,]+(,|$)', '\1', 'g');
begin
    execute format('create or replace function sqlroc.%I(%s) returns table (%s) language sql stable as %L', macro, parameters, columns,
        format('select result.* from (select %s) as given, sqlroc_internal.run(%L, given) as result (%s)', names, macro, columns));
    execute format('comment on function sqlroc.%I(%s) is %L', macro, typed, summary);
end $body$;


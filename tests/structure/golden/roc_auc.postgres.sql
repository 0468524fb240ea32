/* sqlroc roc_auc: how often a positive outranks a negative, a tie counting half.
   Source: analytics.scored. Score: p. Label: churned. */
with sqlroc_rows as (
    select
        case when pg_typeof("p") in ('text'::regtype, 'varchar'::regtype, 'bpchar'::regtype) then null
            when cast("p" as float8) <> 'NaN' then "p" end as score,
        "churned" as label,
        case when pg_typeof("p") in ('text'::regtype, 'varchar'::regtype, 'bpchar'::regtype) then 1 end as fault
    from "analytics"."scored"
),

sqlroc_folded as (
    select
        score, label,
        nullif(nullif(lower(regexp_replace(trim(cast(label as text)), '[.]0+(E0)?$', '')), ''), 'nan') as spelling,
        cast(count(*) as float8) as cases, min(fault) as fault
    from sqlroc_rows
    group by score, label
),

sqlroc_per_score as (
    select
        case when spelling is not null then score end as score,
        sum(case when score is not null and spelling in ('1', 'true', 'yes') then cases else 0 end) as positives,
        sum(case when score is not null and spelling not in ('1', 'true', 'yes') then cases else 0 end) as negatives,
        sum(case when score is null or spelling is null then cases else 0 end) as n_missing,
        min(case when spelling not in ('1', 'true', 'yes') then spelling end) as first_negative,
        max(case when spelling not in ('1', 'true', 'yes') then spelling end) as last_negative,
        min(case when spelling in ('1', 'true', 'yes') then spelling end) as first_positive,
        max(case when spelling in ('1', 'true', 'yes') then spelling end) as last_positive,
        min(fault) as fault
    from sqlroc_folded
    group by 1
),

sqlroc_running as (
    select *, sum(negatives) over (order by score desc nulls first rows unbounded preceding) as fp
    from sqlroc_per_score
),

sqlroc_totals as (
    select
        coalesce(sum(positives), 0) as n_positive, coalesce(sum(negatives), 0) as n_negative,
        sum(positives * (fp - negatives / 2)) as pairs_lost,
        coalesce(sum(n_missing), 0) as n_missing, min(first_negative) as first_negative,
        max(last_negative) as last_negative, min(first_positive) as first_positive,
        max(last_positive) as last_positive, min(fault) as fault
    from sqlroc_running
)

select
    cast(n_positive as bigint) as n_positive, cast(n_negative as bigint) as n_negative,
    cast(n_missing as bigint) as n_missing,
    (abs(n_positive * n_negative - pairs_lost)) / nullif(n_positive * n_negative, 0) as auc
from sqlroc_totals as r
where cast(case
    when fault = 1 then 'sqlroc: score p holds text. Cast it to a number, or give its grades as levels.'
    when first_negative <> last_negative or first_positive <> last_positive
        or first_negative not in ('0', '-1', 'false', 'no')
        or first_positive || first_negative not in ('10', '1-1', 'truefalse', 'yesno')
        then 'sqlroc: label churned holds values that include '
            || concat_ws(', ', first_negative, nullif(last_negative, first_negative),
                first_positive, nullif(last_positive, first_positive))
            || '. It must hold 0/1, -1/1, true/false or yes/no; for two other values, pass positive.'
    else '1' end as bigint) <> 0

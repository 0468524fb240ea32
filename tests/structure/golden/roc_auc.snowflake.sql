/* sqlroc roc_auc: how often a positive outranks a negative, a tie counting half.
   Source: ANALYTICS.SCORED. Score: p. Label: churned. */
with sqlroc_rows as (
    select
        case when is_varchar(to_variant("P")) then null
            when cast("P" as double) <> 'NaN'::double then "P" end as score,
        "CHURNED" as label,
        case when is_varchar(to_variant("P")) then 1 end as fault
    from "ANALYTICS"."SCORED"
),

sqlroc_spelt as (
    select
        *,
        case when cast(label as varchar) in ('0', '1', 'false', 'true') then cast(label as varchar)
            else nullif(nullif(lower(regexp_replace(trim(cast(label as varchar)), '[.]0+(E0)?$', '')), ''), 'nan') end as spelling
    from sqlroc_rows
),

sqlroc_per_score as (
    select
        case when spelling is not null then score end as score,
        cast(count(case when score is not null and spelling in ('1', 'true', 'yes') then 1 end) as double) as positives,
        cast(count(case when score is not null and spelling not in ('1', 'true', 'yes') then 1 end) as double) as negatives,
        sum(case when score is null or spelling is null then 1 else 0 end) as n_missing,
        min(case when spelling not in ('1', 'true', 'yes') then spelling end) as first_negative,
        max(case when spelling not in ('1', 'true', 'yes') then spelling end) as last_negative,
        min(case when spelling in ('1', 'true', 'yes') then spelling end) as first_positive,
        max(case when spelling in ('1', 'true', 'yes') then spelling end) as last_positive,
        min(fault) as fault
    from sqlroc_spelt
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
            || array_to_string(array_construct_compact(first_negative, nullif(last_negative, first_negative),
                first_positive, nullif(last_positive, first_positive)), ', ')
            || '. It must hold 0/1, -1/1, true/false or yes/no; for two other values, pass positive.'
    else '1' end as bigint) <> 0

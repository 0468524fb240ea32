/* sqlroc best_threshold: the threshold that is best by a metric, among those that meet the constraints.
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

sqlroc_with_empty_row as (
    select *
    from sqlroc_per_score
    union all
    select null, 0, 0, 0, null, null, null, null, null
),

/* Cases at or above each score, and in all. */
sqlroc_running as (
    select
        score, positives, negatives,
        sum(positives) over (order by score desc nulls first rows unbounded preceding) as tp,
        sum(positives) over () as n_positive,
        sum(negatives) over (order by score desc nulls first rows unbounded preceding) as fp,
        sum(negatives) over () as n_negative, sum(n_missing) over () as n_missing,
        min(first_negative) over () as first_negative, max(last_negative) over () as last_negative,
        min(first_positive) over () as first_positive, max(last_positive) over () as last_positive,
        min(fault) over () as fault,
        row_number() over (order by score desc nulls first) as place
    from sqlroc_with_empty_row
),

sqlroc_checked as (
    select *
    from sqlroc_running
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
),

/* Each curve opens with a row that flags nobody. */
sqlroc_opened as (
    select
        case when counted = 1 then score end as score, counted * positives as positives,
        counted * negatives as negatives, counted * tp as tp, counted * fp as fp, n_positive, n_negative,
        n_missing
    from sqlroc_checked
    cross join (values (0), (1)) as copies (counted)
    where (counted = 1 and score is not null or counted = 0 and place = 1)
),

sqlroc_curve as (
    select *, n_negative - fp as tn, n_positive - tp as fn
    from sqlroc_opened
),

sqlroc_objective as (
    select *, tp / nullif(n_positive, 0) - fp / nullif(n_negative, 0) as objective
    from sqlroc_curve
),

sqlroc_best as (
    select *, max(objective) over () as best
    from sqlroc_objective
),

sqlroc_ties as (
    select
        *, count(objective) over () as n_tied,
        row_number() over (order by fp asc nulls last, score asc nulls last) as tie_place
    from sqlroc_best
    where (objective >= best - 1e-12 * (1 + abs(objective))
        or (best is null and score is null and tp + fp = 0))
),

sqlroc_chosen as (
    select
        score, n_tied, case when n_tied > 0 then tp end as tp, case when n_tied > 0 then fp end as fp,
        case when n_tied > 0 then tn end as tn, case when n_tied > 0 then fn end as fn, n_positive, n_negative,
        n_missing
    from sqlroc_ties
    where tie_place = 1
)

select
    'youden_j' as metric, n_tied > 0 as feasible, cast(n_tied as bigint) as n_tied, score as threshold,
    cast(tp as bigint) as tp, cast(fp as bigint) as fp, cast(tn as bigint) as tn, cast(fn as bigint) as fn,
    tp / nullif(tp + fp, 0) as precision, tp / nullif(n_positive, 0) as recall,
    tp / nullif(n_positive, 0) as sensitivity, tn / nullif(n_negative, 0) as specificity,
    fp / nullif(n_negative, 0) as fpr, tn / nullif(tn + fn, 0) as npv,
    (tp + tn) / nullif(n_positive + n_negative, 0) as accuracy,
    (tp / nullif(n_positive, 0) + tn / nullif(n_negative, 0)) / 2 as balanced_accuracy,
    2 * tp / nullif(n_positive + (tp + fp), 0) as f1,
    (tp * tn - fp * fn) / nullif(sqrt((tp + fp) * (tn + fn)) * sqrt(n_positive * n_negative), 0) as mcc,
    2 * (tp * tn - fp * fn) / nullif((tp + fp) * n_negative + n_positive * (tn + fn), 0) as kappa,
    tp / nullif(n_positive, 0) - fp / nullif(n_negative, 0) as youden_j,
    tp / nullif(n_positive, 0) / nullif(fp / nullif(n_negative, 0), 0) as lr_positive,
    fn / nullif(n_positive, 0) / nullif(tn / nullif(n_negative, 0), 0) as lr_negative,
    (tp + fp) / nullif(n_positive + n_negative, 0) as flagged_rate,
    cast(n_missing as bigint) as n_missing
from sqlroc_chosen as r

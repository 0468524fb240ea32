/* sqlroc compare_models: whether one model's AUC is above another's by more than noise: DeLong's paired test.
   Source: analytics.scored. Score: champion, challenger. Label: churned. */
with sqlroc_rows as (
    select
        case when pg_typeof("champion") in ('text'::regtype, 'varchar'::regtype, 'bpchar'::regtype) then null
            when cast("champion" as float8) <> 'NaN' then "champion" end as score_1,
        case when pg_typeof("challenger") in ('text'::regtype, 'varchar'::regtype, 'bpchar'::regtype) then null
            when cast("challenger" as float8) <> 'NaN' then "challenger" end as score_2,
        "churned" as label,
        case
            when pg_typeof("champion") in ('text'::regtype, 'varchar'::regtype, 'bpchar'::regtype) then 1
            when pg_typeof("challenger") in ('text'::regtype, 'varchar'::regtype, 'bpchar'::regtype) then 2
        end as fault
    from "analytics"."scored"
),

sqlroc_pairs as not materialized (
    select *, score_1 as score_a, score_2 as score_b
    from sqlroc_rows
    cross join (values (1, 2)) as pairs (a, b)
),

sqlroc_shared as not materialized (
    select *, case when score_b is not null then score_a end as score
    from sqlroc_pairs
),

sqlroc_folded as (
    select
        a, b, score, score_b, label,
        nullif(nullif(lower(regexp_replace(trim(cast(label as text)), '[.]0+(E0)?$', '')), ''), 'nan') as spelling,
        cast(count(*) as float8) as cases, min(fault) as fault
    from sqlroc_shared
    group by a, b, score, score_b, label
),

sqlroc_per_score as (
    select
        a, b,
        case when spelling is not null then score end as score,
        score_b,
        sum(case when score is not null and spelling in ('1', 'true', 'yes') then cases else 0 end) as positives,
        sum(case when score is not null and spelling not in ('1', 'true', 'yes') then cases else 0 end) as negatives,
        sum(case when score is null or spelling is null then cases else 0 end) as n_missing,
        min(case when spelling not in ('1', 'true', 'yes') then spelling end) as first_negative,
        max(case when spelling not in ('1', 'true', 'yes') then spelling end) as last_negative,
        min(case when spelling in ('1', 'true', 'yes') then spelling end) as first_positive,
        max(case when spelling in ('1', 'true', 'yes') then spelling end) as last_positive,
        min(fault) as fault
    from sqlroc_folded
    group by 1, 2, 3, 4
),

sqlroc_ranked as (
    select
        *,
        sum(positives) over (partition by a, b order by score desc range unbounded preceding) as tp_a,
        sum(negatives) over (partition by a, b order by score desc range unbounded preceding) as fp_a,
        sum(positives) over (partition by a, b order by score_b desc range unbounded preceding) as tp_b,
        sum(negatives) over (partition by a, b order by score_b desc range unbounded preceding) as fp_b,
        sum(positives) over (partition by a, b order by score desc range current row) as tied_positives_a,
        sum(negatives) over (partition by a, b order by score desc range current row) as tied_negatives_a,
        sum(positives) over (partition by a, b order by score_b desc range current row) as tied_positives_b,
        sum(negatives) over (partition by a, b order by score_b desc range current row) as tied_negatives_b,
        sum(positives) over (partition by a, b) as n_positive,
        sum(negatives) over (partition by a, b) as n_negative
    from sqlroc_per_score
),

sqlroc_terms as not materialized (
    select
        *,
        (fp_a - tied_negatives_a / 2) / nullif(n_negative, 0) as lost_pos_a,
        (n_positive - tp_a + tied_positives_a / 2) / nullif(n_positive, 0) as lost_neg_a,
        (fp_b - tied_negatives_b / 2) / nullif(n_negative, 0) as lost_pos_b,
        (n_positive - tp_b + tied_positives_b / 2) / nullif(n_positive, 0) as lost_neg_b
    from sqlroc_ranked
    offset '0'
),

sqlroc_gaps as (
    select *, lost_pos_a - lost_pos_b as lost_pos, lost_neg_a - lost_neg_b as lost_neg
    from sqlroc_terms
),

sqlroc_sums as (
    select
        a, b, sum(positives * lost_pos) as lost_pos, sum(positives) as n_positive,
        sum(negatives * lost_neg) as lost_neg, sum(negatives) as n_negative, sum(positives) as positive_units,
        sum(negatives) as negative_units,
        sum(positives * lost_pos * lost_pos) as lost_pos_x_lost_pos,
        sum(negatives * lost_neg * lost_neg) as lost_neg_x_lost_neg,
        sum(positives * lost_pos_a) as lost_a, sum(positives * lost_pos_b) as lost_b,
        sum(n_missing) as n_missing, min(min(first_negative)) over () as first_negative,
        max(max(last_negative)) over () as last_negative, min(min(first_positive)) over () as first_positive,
        max(max(last_positive)) over () as last_positive, min(min(fault)) over () as fault
    from sqlroc_gaps
    group by a, b
),

/* How the metric moves with each of its four sums: the influence of a case. */
sqlroc_slopes as not materialized (
    select
        *, abs(1 - lost_a / nullif(n_positive, 0)) as value_a,
        abs(1 - lost_b / nullif(n_positive, 0)) as value_b, -1 / nullif(n_positive, 0) as slope_u,
        lost_pos / nullif(n_positive, 0) / nullif(n_positive, 0) as slope_p,
        -1 / nullif(n_negative, 0) as slope_v,
        lost_neg / nullif(n_negative, 0) / nullif(n_negative, 0) as slope_n,
        case when positive_units > 1 then positive_units / (positive_units - 1) end as positive_factor,
        case when negative_units > 1 then negative_units / (negative_units - 1) end as negative_factor
    from sqlroc_sums
    offset '0'
),

/* The sum of the squared influences. */
sqlroc_spread as not materialized (
    select
        *,
        positive_factor * (slope_u * slope_u * lost_pos_x_lost_pos
            + 2 * slope_u * slope_p * lost_pos
            + slope_p * slope_p * n_positive)
            + negative_factor * (slope_v * slope_v * lost_neg_x_lost_neg
            + 2 * slope_v * slope_n * lost_neg
            + slope_n * slope_n * n_negative) as spread,
        slope_u * slope_u * lost_pos_x_lost_pos + slope_p * slope_p * n_positive + slope_v * slope_v * lost_neg_x_lost_neg + slope_n * slope_n * n_negative as spread_scale
    from sqlroc_slopes
    offset '0'
),

sqlroc_differences as not materialized (
    select
        *, value_a - value_b as difference,
        case when spread > 1e-12 * (spread_scale) then spread when spread is not null then 0 end as difference_variance,
        '1.959963984540054'::float8 as critical_z
    from sqlroc_spread
    offset '0'
),

sqlroc_z as not materialized (
    select
        *,
        case when difference_variance = 0 and abs(difference) < 1e-12 then 0
            else difference / sqrt(nullif(difference_variance, 0)) end as z
    from sqlroc_differences
    offset '0'
),

sqlroc_tails as not materialized (
    select *, 3 / (3 + abs(z)) as t
    from sqlroc_z
    offset '0'
),

/* The normal tail, by a polynomial that is good to nine digits. */
sqlroc_p_values as not materialized (
    select
        *,
        case when z = 0 then 1 when abs(z) > 37 then 0
            else t * exp((((((((((((((('0.17981745272581004'::float8) * t + '-1.234431896817509'::float8)
                * t + '3.608292493037926'::float8) * t + '-5.761430796613098'::float8)
                * t + '5.378022262643784'::float8) * t + '-3.039820104005586'::float8)
                * t + '1.261698012035326'::float8) * t + '-0.45587188618450714'::float8)
                * t + '-0.050910314369440254'::float8) * t + '-0.06170582315304164'::float8)
                * t + '0.11189324292771859'::float8) * t + '0.388850079828534'::float8)
                * t + '1.0000009249871322'::float8) * t + '-1.3244036466976459'::float8)
                - z * z / 2) end as p_value
    from sqlroc_tails
    offset '0'
),

sqlroc_scaled as (
    select
        *,
        p_value * (count(p_value) over () + 1
            - cast(rank() over (order by p_value asc nulls last) as float8)) as scaled_p
    from sqlroc_p_values
),

/* Holm's adjustment for the number of tests. */
sqlroc_holm as (
    select *, max(scaled_p) over (order by p_value asc nulls last rows unbounded preceding) as holm
    from sqlroc_scaled
)

select
    case when r.a = 1 then 'champion' when r.a = 2 then 'challenger' end as model_a,
    case when r.b = 1 then 'champion' when r.b = 2 then 'challenger' end as model_b,
    value_a as auc_a, value_b as auc_b, difference,
    difference - critical_z * sqrt(nullif(difference_variance, 0)) as difference_low,
    difference + critical_z * sqrt(nullif(difference_variance, 0)) as difference_high,
    z, p_value,
    case when p_value is not null then case when holm > 1 then 1 else holm end end as p_holm,
    cast(n_missing as bigint) as n_missing
from sqlroc_holm as r
where cast(case
    when fault = 1 then 'sqlroc: score champion holds text. Cast it to a number, or give its grades as levels.'
    when fault = 2 then 'sqlroc: score challenger holds text. Cast it to a number, or give its grades as levels.'
    when first_negative <> last_negative or first_positive <> last_positive
        or first_negative not in ('0', '-1', 'false', 'no')
        or first_positive || first_negative not in ('10', '1-1', 'truefalse', 'yesno')
        then 'sqlroc: label churned holds values that include '
            || concat_ws(', ', first_negative, nullif(last_negative, first_negative),
                first_positive, nullif(last_positive, first_positive))
            || '. It must hold 0/1, -1/1, true/false or yes/no; for two other values, pass positive.'
    else '1' end as bigint) <> 0
order by r.a asc nulls last, r.b asc nulls last

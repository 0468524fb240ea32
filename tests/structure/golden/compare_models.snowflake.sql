/* sqlroc compare_models: whether one model's AUC is above another's by more than noise: DeLong's paired test.
   Source: ANALYTICS.SCORED. Score: champion, challenger. Label: churned. */
with sqlroc_rows as (
    select
        case when is_varchar(to_variant("CHAMPION")) then null
            when cast("CHAMPION" as double) <> 'NaN'::double then "CHAMPION" end as score_1,
        case when is_varchar(to_variant("CHALLENGER")) then null
            when cast("CHALLENGER" as double) <> 'NaN'::double then "CHALLENGER" end as score_2,
        "CHURNED" as label,
        case
            when is_varchar(to_variant("CHAMPION")) then 1
            when is_varchar(to_variant("CHALLENGER")) then 2
        end as fault
    from "ANALYTICS"."SCORED"
),

sqlroc_pairs as (
    select *, score_1 as score_a, score_2 as score_b
    from sqlroc_rows
    cross join (values (1, 2)) as pairs (a, b)
),

sqlroc_shared as (
    select *, case when score_b is not null then score_a end as score
    from sqlroc_pairs
),

sqlroc_spelt as (
    select
        *,
        case when cast(label as varchar) in ('0', '1', 'false', 'true') then cast(label as varchar)
            else nullif(nullif(lower(regexp_replace(trim(cast(label as varchar)), '[.]0+(E0)?$', '')), ''), 'nan') end as spelling
    from sqlroc_shared
),

sqlroc_per_score as (
    select
        a, b,
        case when spelling is not null then score end as score,
        score_b,
        cast(count(case when score is not null and spelling in ('1', 'true', 'yes') then 1 end) as double) as positives,
        cast(count(case when score is not null and spelling not in ('1', 'true', 'yes') then 1 end) as double) as negatives,
        sum(case when score is null or spelling is null then 1 else 0 end) as n_missing,
        min(case when spelling not in ('1', 'true', 'yes') then spelling end) as first_negative,
        max(case when spelling not in ('1', 'true', 'yes') then spelling end) as last_negative,
        min(case when spelling in ('1', 'true', 'yes') then spelling end) as first_positive,
        max(case when spelling in ('1', 'true', 'yes') then spelling end) as last_positive,
        min(fault) as fault
    from sqlroc_spelt
    group by 1, 2, 3, 4
),

sqlroc_ranked as (
    select
        *,
        sum(positives) over (partition by a, b order by score desc nulls last rows unbounded preceding) as tp_a_in_part,
        sum(negatives) over (partition by a, b order by score desc nulls last rows unbounded preceding) as fp_a_in_part,
        sum(positives) over (partition by a, b order by score_b desc nulls last rows unbounded preceding) as tp_b_in_part,
        sum(negatives) over (partition by a, b order by score_b desc nulls last rows unbounded preceding) as fp_b_in_part,
        sum(positives) over (partition by a, b, score) as tied_positives_a,
        sum(negatives) over (partition by a, b, score) as tied_negatives_a,
        sum(positives) over (partition by a, b, score_b) as tied_positives_b,
        sum(negatives) over (partition by a, b, score_b) as tied_negatives_b,
        sum(positives) over (partition by a, b) as n_positive,
        sum(negatives) over (partition by a, b) as n_negative
    from sqlroc_per_score
),

sqlroc_ranked_with_ties as (
    select
        *,
        max(tp_a_in_part) over (partition by a, b, score) as tp_a,
        max(fp_a_in_part) over (partition by a, b, score) as fp_a,
        max(tp_b_in_part) over (partition by a, b, score_b) as tp_b,
        max(fp_b_in_part) over (partition by a, b, score_b) as fp_b
    from sqlroc_ranked
),

sqlroc_terms as (
    select
        *,
        (fp_a - tied_negatives_a / 2) / nullif(n_negative, 0) as lost_pos_a,
        (n_positive - tp_a + tied_positives_a / 2) / nullif(n_positive, 0) as lost_neg_a,
        (fp_b - tied_negatives_b / 2) / nullif(n_negative, 0) as lost_pos_b,
        (n_positive - tp_b + tied_positives_b / 2) / nullif(n_positive, 0) as lost_neg_b
    from sqlroc_ranked_with_ties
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
sqlroc_slopes as (
    select
        *, abs(1 - lost_a / nullif(n_positive, 0)) as value_a,
        abs(1 - lost_b / nullif(n_positive, 0)) as value_b, -1 / nullif(n_positive, 0) as slope_u,
        lost_pos / nullif(n_positive, 0) / nullif(n_positive, 0) as slope_p,
        -1 / nullif(n_negative, 0) as slope_v,
        lost_neg / nullif(n_negative, 0) / nullif(n_negative, 0) as slope_n,
        case when positive_units > 1 then positive_units / (positive_units - 1) end as positive_factor,
        case when negative_units > 1 then negative_units / (negative_units - 1) end as negative_factor
    from sqlroc_sums
),

/* The sum of the squared influences. */
sqlroc_spread as (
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
),

sqlroc_differences as (
    select
        *, value_a - value_b as difference,
        case when spread > 1e-12 * (spread_scale) then spread when spread is not null then 0 end as difference_variance,
        '1.959963984540054'::double as critical_z
    from sqlroc_spread
),

sqlroc_z as (
    select
        *,
        case when difference_variance = 0 and abs(difference) < 1e-12 then 0
            else difference / sqrt(nullif(difference_variance, 0)) end as z
    from sqlroc_differences
),

sqlroc_tails as (
    select *, 3 / (3 + abs(z)) as t
    from sqlroc_z
),

/* The normal tail, by a polynomial that is good to nine digits. */
sqlroc_p_values as (
    select
        *,
        case when z = 0 then 1 when abs(z) > 37 then 0
            else t * exp((((((((((((((('0.17981745272581004'::double) * t + '-1.234431896817509'::double)
                * t + '3.608292493037926'::double) * t + '-5.761430796613098'::double)
                * t + '5.378022262643784'::double) * t + '-3.039820104005586'::double)
                * t + '1.261698012035326'::double) * t + '-0.45587188618450714'::double)
                * t + '-0.050910314369440254'::double) * t + '-0.06170582315304164'::double)
                * t + '0.11189324292771859'::double) * t + '0.388850079828534'::double)
                * t + '1.0000009249871322'::double) * t + '-1.3244036466976459'::double)
                - z * z / 2) end as p_value
    from sqlroc_tails
),

sqlroc_scaled as (
    select
        *,
        p_value * (count(p_value) over () + 1
            - cast(rank() over (order by p_value asc nulls last) as double)) as scaled_p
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
            || array_to_string(array_construct_compact(first_negative, nullif(last_negative, first_negative),
                first_positive, nullif(last_positive, first_positive)), ', ')
            || '. It must hold 0/1, -1/1, true/false or yes/no; for two other values, pass positive.'
    else '1' end as bigint) <> 0
order by r.a asc nulls last, r.b asc nulls last

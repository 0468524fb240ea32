-- sqlroc for DuckDB 1.5 and later, as table macros. MIT licence.
-- `make generated` writes this from macros/. See docs/plain-sql.md.
--
--     .read sql/duckdb/install.sql
--     from sqlroc.roc_auc('scored', score := 'p', label := 'churned', group_by := ['region']);
--
-- A macro's query is a chain of stages. Its recipe (part 3) lists them, and each is written once (part 2). Both are
-- made of sections, whose heading says when they apply:
--
--     -- if weight and no cluster or table     by the call's facts: its macro, its arguments, and the recipe "facts"
--     -- for each score                        once for each item of that argument, whose place stands for #
--     -- for each of low, high                 once for each word, which stands for @
--
-- What stands in backticks is filled in at the call: `previous` is the stage before, `keys` tell the curves apart, and
-- the rest are the call's quoted names and values (part 5). A ~name~ is one of the phrases that follow the stages.
-- In a recipe, a line of "sqlroc:" refuses the call.

create schema if not exists sqlroc;
drop schema if exists sqlroc_internal cascade;
create schema sqlroc_internal;

-- 1. Formulas.

create or replace macro sqlroc_internal.critical_z(wanted) as (
    select case when level <= 0.85
    then level / 2 * ((((((((2509.0809287301226727e0) * centre + 33430.575583588128105e0)
    * centre + 67265.770927008700853e0) * centre + 45921.953931549871457e0)
    * centre + 13731.693765509461125e0) * centre + 1971.5909503065514427e0)
    * centre + 133.14166789178437745e0) * centre + 3.3871328727963666080e0)
    / ((((((((5226.4952788528545610e0) * centre + 28729.085735721942674e0)
    * centre + 39307.895800092710610e0) * centre + 21213.794301586595867e0)
    * centre + 5394.1960214247511077e0) * centre + 687.18700749205790830e0)
    * centre + 42.313330701600911252e0) * centre + 1e0)
    else ((((((((0.000774545014278341407640e0) * tail + 0.0227238449892691845833e0)
    * tail + 0.241780725177450611770e0) * tail + 1.27045825245236838258e0)
    * tail + 3.64784832476320460504e0) * tail + 5.76949722146069140550e0)
    * tail + 4.63033784615654529590e0) * tail + 1.42343711074968357734e0)
    / ((((((((1.05075007164441684324e-9) * tail + 0.000547593808499534494600e0)
    * tail + 0.0151986665636164571966e0) * tail + 0.148103976427480074590e0)
    * tail + 0.689767334985100004550e0) * tail + 1.67638483018380384940e0)
    * tail + 2.05319162663775882187e0) * tail + 1e0) end
    from (
    select level, 0.180625e0 - level * level / 4 as centre,
    sqrt(-ln(case when level between 0 and 0.9999999999 then (1 - level) / 2 end)) - 1.6e0 as tail
    from (select cast(wanted as double) as level) as confidence
    ) as distances
    );

create or replace macro sqlroc_internal.two_sided_p(z, t) as case when z = 0 then 1 when abs(z) > 37 then 0
    else t * exp(((((((((((((((0.17981745272581004e0) * t + -1.234431896817509e0)
    * t + 3.608292493037926e0) * t + -5.761430796613098e0)
    * t + 5.378022262643784e0) * t + -3.039820104005586e0)
    * t + 1.261698012035326e0) * t + -0.45587188618450714e0)
    * t + -0.050910314369440254e0) * t + -0.06170582315304164e0)
    * t + 0.11189324292771859e0) * t + 0.388850079828534e0)
    * t + 1.0000009249871322e0) * t + -1.3244036466976459e0)
    - z * z / 2) end;

create or replace macro sqlroc_internal.as_single(threshold) as case when abs(threshold) between 1e-37 and 1e38
    then cast(cast(threshold as real) as double) else threshold end;

create or replace macro sqlroc_internal.side_weight(squares, amount, typical) as case when (nullif(abs(squares), 0)) / nullif(amount, 0) >= typical
    then (nullif(abs(squares), 0)) / nullif(amount, 0)
    else (abs(squares) + power(typical, 2))
    / nullif(amount + typical, 0) end;

create or replace macro sqlroc_internal.wilson_margin(hits, misses, z, hit_weight, miss_weight, scaling) as z * sqrt(z * z + case when hits > 0 and misses > 0
    then 4 / (scaling * (hit_weight / hits + miss_weight / misses)) when hits + misses > 0 then 0 end);

create or replace macro sqlroc_internal.wilson_low(hits, misses, z, margin, hit_weight, miss_weight, scaling) as (2 * hits + scaling * hit_weight * (z * z - margin))
    / nullif((2 * hits + scaling * hit_weight * (z * z - margin)) + (2 * misses + scaling * miss_weight * (z * z + margin)), 0);

create or replace macro sqlroc_internal.wilson_high(hits, misses, z, margin, hit_weight, miss_weight, scaling) as (2 * hits + scaling * hit_weight * (z * z + margin))
    / nullif((2 * hits + scaling * hit_weight * (z * z + margin)) + (2 * misses + scaling * miss_weight * (z * z - margin)), 0);

create or replace macro sqlroc.precision(tp, fp, tn, fn) as (cast(tp as double) / nullif((cast(tp as double) + cast(fp as double)), 0)),
    (tp, fp) as (cast(tp as double) / nullif((cast(tp as double) + cast(fp as double)), 0));

create or replace macro sqlroc.recall(tp, fp, tn, fn) as (cast(tp as double) / nullif((cast(tp as double) + cast(fn as double)), 0)),
    (tp, fn) as (cast(tp as double) / nullif((cast(tp as double) + cast(fn as double)), 0));

create or replace macro sqlroc.sensitivity(tp, fp, tn, fn) as (cast(tp as double) / nullif((cast(tp as double) + cast(fn as double)), 0)),
    (tp, fn) as (cast(tp as double) / nullif((cast(tp as double) + cast(fn as double)), 0));

create or replace macro sqlroc.specificity(tp, fp, tn, fn) as (cast(tn as double) / nullif((cast(fp as double) + cast(tn as double)), 0)),
    (fp, tn) as (cast(tn as double) / nullif((cast(fp as double) + cast(tn as double)), 0));

create or replace macro sqlroc.fpr(tp, fp, tn, fn) as (cast(fp as double) / nullif((cast(fp as double) + cast(tn as double)), 0)),
    (fp, tn) as (cast(fp as double) / nullif((cast(fp as double) + cast(tn as double)), 0));

create or replace macro sqlroc.npv(tp, fp, tn, fn) as (cast(tn as double) / nullif((cast(tn as double) + cast(fn as double)), 0)),
    (tn, fn) as (cast(tn as double) / nullif((cast(tn as double) + cast(fn as double)), 0));

create or replace macro sqlroc.accuracy(tp, fp, tn, fn) as ((cast(tp as double) + cast(tn as double)) / nullif((cast(tp as double) + cast(fn as double) + cast(fp as double) + cast(tn as double)), 0));

create or replace macro sqlroc.balanced_accuracy(tp, fp, tn, fn) as ((cast(tp as double) / nullif((cast(tp as double) + cast(fn as double)), 0) + cast(tn as double) / nullif((cast(fp as double) + cast(tn as double)), 0)) / 2);

create or replace macro sqlroc.f1(tp, fp, tn, fn) as (2 * cast(tp as double) / nullif((cast(tp as double) + cast(fn as double)) + (cast(tp as double) + cast(fp as double)), 0)),
    (tp, fp, fn) as (2 * cast(tp as double) / nullif((cast(tp as double) + cast(fn as double)) + (cast(tp as double) + cast(fp as double)), 0));

create or replace macro sqlroc.mcc(tp, fp, tn, fn) as ((cast(tp as double) * cast(tn as double) - cast(fp as double) * cast(fn as double)) / nullif(sqrt((cast(tp as double) + cast(fp as double)) * (cast(tn as double) + cast(fn as double))) * sqrt((cast(tp as double) + cast(fn as double)) * (cast(fp as double) + cast(tn as double))), 0));

create or replace macro sqlroc.kappa(tp, fp, tn, fn) as (2 * (cast(tp as double) * cast(tn as double) - cast(fp as double) * cast(fn as double)) / nullif((cast(tp as double) + cast(fp as double)) * (cast(fp as double) + cast(tn as double)) + (cast(tp as double) + cast(fn as double)) * (cast(tn as double) + cast(fn as double)), 0));

create or replace macro sqlroc.youden_j(tp, fp, tn, fn) as (cast(tp as double) / nullif((cast(tp as double) + cast(fn as double)), 0) - cast(fp as double) / nullif((cast(fp as double) + cast(tn as double)), 0));

create or replace macro sqlroc.lr_positive(tp, fp, tn, fn) as (cast(tp as double) / nullif((cast(tp as double) + cast(fn as double)), 0) / nullif(cast(fp as double) / nullif((cast(fp as double) + cast(tn as double)), 0), 0));

create or replace macro sqlroc.lr_negative(tp, fp, tn, fn) as (cast(fn as double) / nullif((cast(tp as double) + cast(fn as double)), 0) / nullif(cast(tn as double) / nullif((cast(fp as double) + cast(tn as double)), 0), 0));

create or replace macro sqlroc.flagged_rate(tp, fp, tn, fn) as ((cast(tp as double) + cast(fp as double)) / nullif((cast(tp as double) + cast(fn as double) + cast(fp as double) + cast(tn as double)), 0));

create or replace macro sqlroc.f_beta(tp, fp, tn, fn, beta) as ((1 + power(cast(beta as double), 2)) * cast(tp as double) / nullif(power(cast(beta as double), 2) * (cast(tp as double) + cast(fn as double)) + (cast(tp as double) + cast(fp as double)), 0)),
    (tp, fp, fn, beta) as ((1 + power(cast(beta as double), 2)) * cast(tp as double) / nullif(power(cast(beta as double), 2) * (cast(tp as double) + cast(fn as double)) + (cast(tp as double) + cast(fp as double)), 0));

-- 2. Stages, and their phrases.

create macro sqlroc_internal.stages() as $sql$
=== input_dated
as (select
  *,
  max(own_period) over () as last_period,
from `previous`

=== input_per_window
as not materialized (select /* Each row counts toward its own period and those that follow. */
  *,
  case
    when coalesce(`text every`, 'day') = 'hour' then own_period + age * interval '1 hour'
    when coalesce(`text every`, 'day') = 'day' then cast(own_period + age * interval '1 day' as date)
    when coalesce(`text every`, 'day') = 'week' then cast(own_period + age * 7 * interval '1 day' as date)
    when coalesce(`text every`, 'day') = 'month' then cast(own_period + age * interval '1 month' as date)
    when coalesce(`text every`, 'day') = 'quarter' then cast(own_period + age * 3 * interval '1 month' as date)
    when coalesce(`text every`, 'day') = 'year' then cast(own_period + age * 12 * interval '1 month' as date)
    end as period,
from `previous`
cross join (select range as age from range(cast(`rolling` as bigint))) as periods_back
where (age = 0 or case
    when coalesce(`text every`, 'day') = 'hour' then own_period + age * interval '1 hour'
    when coalesce(`text every`, 'day') = 'day' then cast(own_period + age * interval '1 day' as date)
    when coalesce(`text every`, 'day') = 'week' then cast(own_period + age * 7 * interval '1 day' as date)
    when coalesce(`text every`, 'day') = 'month' then cast(own_period + age * interval '1 month' as date)
    when coalesce(`text every`, 'day') = 'quarter' then cast(own_period + age * 3 * interval '1 month' as date)
    when coalesce(`text every`, 'day') = 'year' then cast(own_period + age * 12 * interval '1 month' as date)
    end <= last_period)

=== input_source
as not materialized (select /* The columns that the call names, each under the name of its argument. */
-- if score and no listed and no levels
  struct_extract({number: `column score`, other: if(typeof(`column score`) similar to 'VARCHAR|ENUM.*',
    error('sqlroc: score `name score` holds text. Cast it to a number, or give its grades as levels.'), try_cast(`column score` as double))},
    if(typeof(`column score`) similar to 'VARCHAR|ENUM.*' or typeof(`column score`) = 'BOOLEAN', 'other', 'number')) as given_score,
-- for each score if listed
  struct_extract({number: `column score #`, other: if(typeof(`column score #`) similar to 'VARCHAR|ENUM.*',
    error('sqlroc: score `name score #` holds text. Cast it to a number, or give its grades as levels.'), try_cast(`column score #` as double))},
    if(typeof(`column score #`) similar to 'VARCHAR|ENUM.*' or typeof(`column score #`) = 'BOOLEAN', 'other', 'number')) as given_score_#,
-- if levels
  `column score` as grade,
  case regexp_replace(trim(cast(`column score` as varchar)), '[.]0+(E0)?$', '')
-- for each levels
    when trim(`text levels #`) then #
-- if levels
    end as given_score,
-- for each of label, time, count, weight, cluster, predicted, between, model, id, reference, per, value, fold if @
  `column @` as "@",
-- if no label
  0 as label,
-- for each of positives, negatives if counts
  `column @` as @,
-- for each of positives, negatives if weighted
  @_cases, @_squares,
-- for each of tp, fp, tn, fn if table
  `column @` as @,
-- if threshold column
  `column threshold` as threshold,
-- for each of cost_tp, cost_fp, cost_tn, cost_fn if cost column and @ column
  `column @` as @,
-- for each of cost_tp, cost_fp, cost_tn, cost_fn if cost column and no @ column
  `@` as @,
-- for each group_by
  `column group_by #` as group_by_#,
-- for each slice_by
  `column slice_by #` as slice_by_#,
-- always
from `table source`

=== input_arguments
as materialized (select /* It fails at the first argument that is wrong. */ case
  when false then true
-- if min_specificity and metric_table or min_specificity and partial_auc or min_specificity and compare_metrics or min_specificity and weak_slices
  when not coalesce(cast(`min_specificity` as double) between 0e0 and 0.9999999999e0, false)
    then error('sqlroc: min_specificity must be a number from 0 to below 1.')
-- if min_specificity and best_threshold or min_specificity and cross_validated_threshold or min_specificity and decision_bands
  when not coalesce(cast(`min_specificity` as double) between 0e0 and 1e0, false)
    then error('sqlroc: min_specificity must be a number from 0 to 1.')
-- for each direction if direction
  when `text direction #` not in ('higher', 'lower') then error('sqlroc: direction must be one of higher, lower.')
-- for each every if every
  when `text every #` not in ('hour', 'day', 'week', 'month', 'quarter', 'year')
    then error('sqlroc: every must be one of hour, day, week, month, quarter, year.')
-- for each plan if plan
  when `text plan #` not in ('auto', 'group', 'ranges', 'sort')
    then error('sqlroc: plan must be one of auto, group, ranges, sort.')
-- for each interval if interval
  when `text interval #` not in ('logit', 'wald') then error('sqlroc: interval must be one of logit, wald.')
-- for each method if method
  when `text method #` not in ('isotonic', 'platt') then error('sqlroc: method must be one of isotonic, platt.')
-- for each strategy if strategy
  when `text strategy #` not in ('uniform', 'quantile')
    then error('sqlroc: strategy must be one of uniform, quantile.')
-- if edges and calibration_curve
  when exists (select 1 from unnest(`numbers edges`) as items (item)
    where not coalesce(cast(item as double) between 0e0 and 1e0, false))
    then error('sqlroc: each of edges must be a number from 0 to 1.')
-- if thresholds and decision_curve
  when exists (select 1 from unnest(`numbers thresholds`) as items (item)
    where not coalesce(cast(item as double) between 0e0 and 0.9999999999e0, false))
    then error('sqlroc: each of thresholds must be a number from 0 to below 1.')
-- if k
  when exists (select 1 from unnest(`numbers k`) as items (item)
    where not coalesce(cast(item as double) between 1e0 and 1e15 and cast(item as double) = floor(cast(item as double)), false))
    then error('sqlroc: each of k must be a whole number of cases, 1 or more.')
-- for each of cost_fn, cost_fp, min_cases, max_flagged if @ and no @ column
  when not coalesce(cast(`@` as double) between 0e0 and 1e150, false)
    then error('sqlroc: @ must be a finite number, 0 or more.')
-- for each of cost_tp, cost_tn if @ and no @ column
  when not coalesce(cast(`@` as double) between -1e150 and 1e150, false)
    then error('sqlroc: @ must be a finite number.')
-- for each of confidence, prevalence if @ and no @ column
  when not coalesce(cast(`@` as double) between 1e-100 and 0.9999999999e0, false)
    then error('sqlroc: @ must be a number between 0 and 1, such as 0.95.')
-- for each of resamples if @ and no @ column
  when not coalesce(cast(`@` as double) between 100e0 and 100000e0 and cast(`@` as double) = floor(cast(`@` as double)), false)
    then error('sqlroc: @ must be a whole number from 100 to 100000.')
-- for each of seed if @ and no @ column
  when not coalesce(cast(`@` as double) between 0e0 and 2147483647e0 and cast(`@` as double) = floor(cast(`@` as double)), false)
    then error('sqlroc: @ must be a whole number from 0 to 2147483647.')
-- for each of beta if @ and no @ column
  when not coalesce(cast(`@` as double) between 1e-50 and 1e50, false)
    then error('sqlroc: @ must be a number above 0.')
-- for each of min_sensitivity if @ and no @ column
  when not coalesce(cast(`@` as double) between 0e0 and 0.9999999999e0, false)
    then error('sqlroc: @ must be a number from 0 to below 1.')
-- for each of digits if @ and no @ column
  when not coalesce(cast(`@` as double) between 1e0 and 10e0 and cast(`@` as double) = floor(cast(`@` as double)), false)
    then error('sqlroc: @ must be a whole number from 1 to 10.')
-- for each of rolling if @ and no @ column
  when not coalesce(cast(`@` as double) between 1e0 and 1000e0 and cast(`@` as double) = floor(cast(`@` as double)), false)
    then error('sqlroc: @ must be a whole number from 1 to 1000.')
-- for each of bins if @ and no @ column
  when not coalesce(cast(`@` as double) between 1e0 and 10000e0 and cast(`@` as double) = floor(cast(`@` as double)), false)
    then error('sqlroc: @ must be a whole number from 1 to 10000.')
-- for each of points if @ and no @ column
  when not coalesce(cast(`@` as double) between 2e0 and 1000000e0 and cast(`@` as double) = floor(cast(`@` as double)), false)
    then error('sqlroc: @ must be a whole number from 2 to 1000000.')
-- for each of decimals if @ and no @ column
  when not coalesce(cast(`@` as double) between 0e0 and 15e0 and cast(`@` as double) = floor(cast(`@` as double)), false)
    then error('sqlroc: @ must be a whole number from 0 to 15.')
-- for each of min_precision, min_recall, min_npv, max_flagged_rate if @ and no @ column
  when not coalesce(cast(`@` as double) between 0e0 and 1e0, false)
    then error('sqlroc: @ must be a number from 0 to 1.')
-- for each of folds if @ and no @ column
  when not coalesce(cast(`@` as double) between 2e0 and 100e0 and cast(`@` as double) = floor(cast(`@` as double)), false)
    then error('sqlroc: @ must be a whole number from 2 to 100.')
-- for each of thresholds, edges, k if @
  when `size @` not between 1 and 2000 then error('sqlroc: @ must list 1 to 2000 values.')
  when cast('NaN' as double) = any(`numbers @`) then error('sqlroc: @ holds NaN.')
-- if decision_bands and thresholds
  when `size thresholds` <> 2 or (`numbers thresholds`)[1] + (`numbers thresholds`)[2] is null
    then error('sqlroc: thresholds must be two scores: where review begins, and where flag does.')
-- for each of direction, threshold if @ mapping and listed
  when exists (select unnest(`mapped @`) except select unnest(`list score`))
    then error('sqlroc: each key of @ must be one of the scores.')
-- for each of between, fold, model if @ and no groups and no leaderboard
  when (select count(*) from (select distinct "@" from `previous`) as own) = 1
    then error('sqlroc: @ `name @` has one value, so there is nothing to compare.')
-- always
  else true end as are_good

=== input_labels
as materialized (select *, case when spelling in ('true', 'yes') then '1' when spelling in ('false', 'no') then '0' else spelling end
    = case when wanted in ('true', 'yes') then '1' when wanted in ('false', 'no') then '0' else wanted end as is_positive
from (select
  lower(regexp_replace(trim(cast(coalesce(cast(`text positive` as varchar), '1') as varchar)), '[.]0+(E0)?$', '')) as wanted,
  label, ~spelling~ as spelling,
-- if weight
  min(~number_or_null_2~) as lightest,
  max(~number_or_null_2~) as heaviest,
-- always
from sqlroc_input_source
where true
-- for each of count, weight if @
  and (@ is null or @ <> 0)
-- always
group by label) as labels

=== input_totals
as (select count(*) = 0 as is_empty,
-- if weight
  min(lightest) as lightest, max(heaviest) as heaviest,
-- if label and no by_class
  min(case when not is_positive then spelling end) as first_negative,
  max(case when not is_positive then spelling end) as last_negative,
  min(case when is_positive then spelling end) as first_positive,
  max(case when is_positive then spelling end) as last_positive,
-- always
from `previous`

=== input_checked
as materialized (select is_empty, case
-- if label and no by_class
  when first_negative <> last_negative or first_positive <> last_positive
    or (`text positive` is null and first_negative not in ('0', '-1', 'false', 'no'))
    or (`text positive` is null and first_positive || first_negative not in ('10', '1-1', 'truefalse', 'yesno'))
    then error('sqlroc: label `name label` holds values that include '
    || concat_ws(', ', first_negative, nullif(last_negative, first_negative),
    first_positive, nullif(last_positive, first_positive))
    || '. It must hold 0/1, -1/1, true/false or yes/no; for two other values, pass positive.')
-- if weight
  when lightest < 0 or heaviest not between 1e-120 and 1e120
    then error('sqlroc: weight `name weight` is negative or infinite, or needs rescaling into 1e-120 to 1e120.')
-- always
  when false then true else true end and are_good as is_checked,
from `previous` cross join sqlroc_input_arguments

=== input_classes
as materialized (select
  label, regexp_replace(trim(cast(label as varchar)), '[.]0+(E0)?$', '') as class_name, is_positive, is_checked,
from sqlroc_input_labels cross join sqlroc_input_checked

=== input_classes of counts
as (select /* A row of counts stands for cases of both classes. */ is_positive, cast(null as varchar) as class_name, is_checked
from (values (true), (false)) as classes (is_positive) cross join sqlroc_input_checked

=== input_cases
as not materialized (select /* The rows that pass every check, with their class and the cases that each stands for. */
  source.*, is_positive,
-- if count
  cast(count as double) as cases,
-- if no count and no counts
  1e0 as cases,
-- if counts and no weighted
  cast(case when is_positive then positives else negatives end as double) as cases,
-- if weighted
  cast(case when is_positive then positives else negatives end as double) as amount,
-- for each of cases, squares if weighted
  cast(case when is_positive then positives_@ else negatives_@ end as double) as @,
-- if weight
  ~number_or_null_2~ as known_weight,
-- if time
  case
    when coalesce(`text every`, 'day') = 'hour' then date_trunc('hour', if(typeof(time) like '%ZONE',
    make_timestamp(epoch_us(try_cast(time as timestamptz))), try_cast(time as timestamp)))
    when coalesce(`text every`, 'day') = 'day' then cast(date_trunc('day', if(typeof(time) like '%ZONE',
    make_timestamp(epoch_us(try_cast(time as timestamptz))), try_cast(time as timestamp))) as date)
    when coalesce(`text every`, 'day') = 'week' then cast(date_trunc('week', if(typeof(time) like '%ZONE',
    make_timestamp(epoch_us(try_cast(time as timestamptz))), try_cast(time as timestamp))) as date)
    when coalesce(`text every`, 'day') = 'month' then cast(date_trunc('month', if(typeof(time) like '%ZONE',
    make_timestamp(epoch_us(try_cast(time as timestamptz))), try_cast(time as timestamp))) as date)
    when coalesce(`text every`, 'day') = 'quarter' then cast(date_trunc('quarter', if(typeof(time) like '%ZONE',
    make_timestamp(epoch_us(try_cast(time as timestamptz))), try_cast(time as timestamp))) as date)
    when coalesce(`text every`, 'day') = 'year' then cast(date_trunc('year', if(typeof(time) like '%ZONE',
    make_timestamp(epoch_us(try_cast(time as timestamptz))), try_cast(time as timestamp))) as date)
    end as own_period,
-- always
  true
-- if weight
    and (isfinite(try_cast(weight as double)) or isinf(try_cast(weight as double)))
-- if cluster
    and cluster is not null
-- always
    as is_complete,
from sqlroc_input_source as source
-- if no counts
left join sqlroc_input_classes as classes on source.label = classes.label
-- if counts
cross join sqlroc_input_classes
-- always
where case
  when not is_checked then false
-- for each of count, tp, fp, tn, fn if @
  when not coalesce(case when (isfinite(try_cast(@ as double)) or isinf(try_cast(@ as double))) then cast(@ as double) end
    between 0 and 1e120, false)
    then error('sqlroc: @ `name @` is NULL, negative or not finite in some rows.')
-- for each of positives, negatives if counts and no weighted
  when not coalesce(case when (isfinite(try_cast(@ as double)) or isinf(try_cast(@ as double)))
    then cast(@ as double) end
    between 0 and 1e120, false)
    then error('sqlroc: @ `name @` is NULL, negative or not finite in some rows. A table from score_counts with weight is read back with weighted=true.')
-- for each of positives, negatives if weighted
  when not coalesce(case when (isfinite(try_cast(case when given_score is null then 0 else @ end as double)) or isinf(try_cast(case when given_score is null then 0 else @ end as double)))
    then cast(case when given_score is null then 0 else @ end as double) end
    between 0 and 1e120, false)
    then error('sqlroc: @ `name @` is NULL, negative or not finite in some rows.')
  when not coalesce(case when (isfinite(try_cast(@_cases as double)) or isinf(try_cast(@_cases as double)))
    then cast(@_cases as double) end
    between 0 and 1e120, false)
    then error('sqlroc: @_cases @_cases is NULL, negative or not finite in some rows.')
  when not coalesce(case when (isfinite(try_cast(@_squares as double)) or isinf(try_cast(@_squares as double)))
    then cast(@_squares as double) end
    between 0 and 1e120, false)
    then error('sqlroc: @_squares @_squares is NULL, negative or not finite in some rows.')
-- if model
  when model is null then error('sqlroc: model `name model` is NULL in some rows.')
-- if time
  when time is not null and not (typeof(time) similar to 'DATE|TIMESTAMP.*')
    then error('sqlroc: time `name time` holds values that are not dates or timestamps. Cast it to one of those.')
-- if threshold column
  when typeof(threshold) similar to 'VARCHAR|ENUM.*'
    then error('sqlroc: threshold `name threshold` holds text. Cast it to a number.')
-- if levels
  when given_score is null and regexp_replace(trim(cast(grade as varchar)), '[.]0+(E0)?$', '')
    not in ('', 'NaN', 'nan')
    then error('sqlroc: score `name score` holds a value that is not among its levels, a, b.')
-- if metrics = brier or metrics = log_loss
  when (isfinite(try_cast(given_score as double)) or isinf(try_cast(given_score as double)))
    and cast(given_score as double) not between 0 and 1
    then error('sqlroc: score has values outside 0 to 1. Make it a probability with fit_isotonic or fit_platt, and calibrate.')
-- if cost column and no listed
  when not coalesce((isfinite(try_cast(given_score as double)) or isinf(try_cast(given_score as double))), false) then true
-- for each score if cost column and listed
  when not coalesce((isfinite(try_cast(given_score_# as double)) or isinf(try_cast(given_score_# as double))), false) then true
-- for each of tp, tn if cost column
  when case when not coalesce(case when (isfinite(try_cast(cost_@ as double)) or isinf(try_cast(cost_@ as double)))
    then cast(cost_@ as double) end
    between -1e120 and 1e120, false)
    then is_positive = ('@' in ('tp', 'fn')) end
    then error('sqlroc: cost_@ `name cost_@` is NULL or not finite in some rows.')
-- for each of fp, fn if cost column
  when case when not coalesce(case when (isfinite(try_cast(cost_@ as double)) or isinf(try_cast(cost_@ as double)))
    then cast(cost_@ as double) end
    between 0 and 1e120, false)
    then is_positive = ('@' in ('tp', 'fn')) end
    then error('sqlroc: cost_@ `name cost_@` is NULL, negative or not finite in some rows.')
-- always
  else true end

=== input_slices
as not materialized (select /* Each row counts toward all rows, and toward one slice of each column. */
  *,
  case slice
-- for each slice_by
    when # then cast(slice_by_# as varchar)
-- always
    end as slice_value,
from `previous`
cross join (select range as slice from range(cast((`size slice_by` + 1) as bigint))) as slices

=== input_rows
as not materialized (select /* All keys travel as one value. A row that lacks a number it needs has no score. */
  *,
-- if no groups
  0 as group_1,
-- if groups and no nested
  group_by_1 as group_1,
-- if nested
  struct_pack(
-- for each group_by if nested
    group_by_#,
-- if slice_by
    slice, slice_value,
-- if periods and rolling
    period,
-- if periods and no rolling
    period := own_period,
-- if nested
  ) as group_1,
-- if weight
  cases * known_weight as amount,
  cases * power(known_weight, 2) as squares,
-- if no weights
  cases as amount, cases as squares,
-- if score and no listed
  case when is_complete and (isfinite(try_cast(given_score as double)) or isinf(try_cast(given_score as double))) then given_score end as score,
-- for each score if listed
  case when is_complete and (isfinite(try_cast(given_score_# as double)) or isinf(try_cast(given_score_# as double))) then given_score_# end as score_#,
-- if listed
  true
-- for each score if listed
    and (isfinite(try_cast(given_score_# as double)) or isinf(try_cast(given_score_# as double)))
-- if listed
    as is_scored,
-- if threshold column
  case when (isfinite(try_cast(threshold as double)) or isinf(try_cast(threshold as double))) and case when `sign` > 0 then case when typeof(given_score) = 'FLOAT'
    then given_score >= sqlroc_internal.as_single(threshold) else given_score >= threshold end else case when typeof(given_score) = 'FLOAT'
    then given_score <= sqlroc_internal.as_single(threshold) else given_score <= threshold end end then 1 else 0 end as flagged,
-- if threshold and no threshold column and no listed and no model or any_metric
  case when case when `sign` > 0 then case when typeof(given_score) = 'FLOAT'
    then given_score >= sqlroc_internal.as_single(`threshold`) else given_score >= `threshold` end else case when typeof(given_score) = 'FLOAT'
    then given_score <= sqlroc_internal.as_single(`threshold`) else given_score <= `threshold` end end then 1 else 0 end as flagged,
-- if threshold and model
  case when case when case cast(model as varchar) `cases sign` end > 0 then case when typeof(given_score) = 'FLOAT'
    then given_score >= sqlroc_internal.as_single(case cast(model as varchar) `cases threshold` end) else given_score >= case cast(model as varchar) `cases threshold` end end else case when typeof(given_score) = 'FLOAT'
    then given_score <= sqlroc_internal.as_single(case cast(model as varchar) `cases threshold` end) else given_score <= case cast(model as varchar) `cases threshold` end end end then 1 else 0 end as flagged,
-- for each score if threshold and listed
  case when case when `sign #` > 0 then case when typeof(given_score_#) = 'FLOAT'
    then given_score_# >= sqlroc_internal.as_single(`threshold #`) else given_score_# >= `threshold #` end else case when typeof(given_score_#) = 'FLOAT'
    then given_score_# <= sqlroc_internal.as_single(`threshold #`) else given_score_# <= `threshold #` end end then 1 else 0 end as flagged_#,
-- for each of thresholds, edges if @ and no table
  case when typeof(given_score) = 'FLOAT' then `search_single @` else `search @` end as reached,
-- for each of cost_tp, cost_fp, cost_tn, cost_fn if cost column
  case when (isfinite(try_cast(@ as double)) or isinf(try_cast(@ as double))) then cast(@ as double) end as known_@,
-- always
from `previous`
where cases is distinct from 0
-- if weight
  and (weight is null or weight <> 0)

=== input
as not materialized (select /* An empty source still gives its one result. */ * from sqlroc_input_rows
-- if no groups and no table and no between and no fold and no model
union all by name select 0 as group_1 from sqlroc_input_checked where is_empty and is_checked

=== input_models
as (select cast(place + 1 as integer) as model from (select range as place from range(cast((`size score`) as bigint))) as places

=== input_pairs
as (select first.model as a, second.model as b
from sqlroc_input_models as first cross join sqlroc_input_models as second
where first.model < second.model

=== input_allowed
as (select /* The metrics that the other arguments allow. */ array[
-- always
  'auc', 'gini', 'average_precision', 'ks',
-- if threshold
  'precision', 'recall', 'sensitivity', 'specificity', 'fpr', 'npv', 'accuracy', 'balanced_accuracy', 'f1', 'mcc', 'kappa', 'youden_j', 'lr_positive', 'lr_negative', 'flagged_rate',
-- if threshold and beta
  'f_beta',
-- if threshold and cost_fn
  'expected_cost',
-- if no direction = lower and no levels
  'brier', 'log_loss',
-- always
  ] as allowed

=== input_metrics
as materialized (select metric, min(place) as place
-- if metrics
from sqlroc_input_allowed, unnest(`list metrics`) with ordinality as wanted (metric, place)
-- if no metrics
from sqlroc_input_allowed, unnest(allowed) with ordinality as wanted (metric, place)
-- always
where case
  when not metric = any(allowed)
    then error('sqlroc: these arguments allow the metrics '
    || array_to_string(allowed, ', ')
    || ', not '
    || metric
    || '.')
  else true end
group by metric

=== shown
as (select
-- if group_by and no nested
  group_1 as `column group_by`,
-- for each group_by if nested
  group_1.group_by_# as `column group_by #`,
-- if slice_by
  (`list slice_by`)[group_1.slice] as slice_column, group_1.slice_value,
-- if periods and every = hour
  group_1.period,
-- if periods and no every = hour
  cast(group_1.period as date) as period,
-- if time and every = hour and no periods
  period,
-- if time and no periods and no every = hour
  cast(period as date) as period,
-- always
  columns(lambda name: name not in ('group_1', 'period')),
from sqlroc_result as result
where case when false then true
-- for each group_by
  when contains(replace(typeof(result), '"', ''), ', ' || lower(`text group_by #`) || ' ')
    then error('sqlroc: group_by column `name group_by #` has the name of a result column. Give it another.')
-- always
  else true end

=== shown of rows
as (from sqlroc_result

=== all_sums
as (select
  a.*,
-- for each of flag, cost, brier, log_loss
  b.@_pos as @_pos, b.@_neg as @_neg,
-- for each of flag, cost, brier, log_loss
  b.@_pos_x_@_pos as @_pos_x_@_pos, b.@_pos_x_pos as @_pos_x_pos, b.@_neg_x_@_neg as @_neg_x_@_neg,
  b.@_neg_x_neg as @_neg_x_neg,
-- for each of is_improper, cases_again
  b.@ as @,
-- always
from sqlroc_sums as a
left join sqlroc_counted_again as b on a.group_1 is not distinct from b.group_1

=== all_tests
as (select
  a.*,
-- for each of '', _p
  b.hosmer_lemeshow@ as hosmer_lemeshow@,
-- always
from sqlroc_p_values as a
join sqlroc_hosmer_lemeshow as b on a.group_1 is not distinct from b.group_1

=== areas
as (select
  *,
-- if min_sensitivity
  area_sum / nullif(n_negative, 0) as area,
  power((1 - `min_sensitivity`), 2) / 2 as chance,
-- if min_specificity
  area_sum / nullif(n_positive, 0) as area,
  power((1 - `min_specificity`), 2) / 2 as chance,
-- always
from `previous`

=== areas of multiclass_auc
as (select
  *,
  (abs(n_positive * n_negative - pairs_lost)) / nullif(n_positive * n_negative, 0) as auc,
  abs(1 - balanced_lost / nullif(n_positive * other_classes, 0)) as auc_balanced,
from `previous`

=== areas of leaderboard
as (select
  `keys`,
-- for each of positive, negative
  max(n_@) as n_@,
-- always
  sum(positives * (fp - negatives / 2)) as pairs_lost,
  sum(positives * (tp / nullif(tp + fp, 0))) as precision_sum,
-- if listed and threshold
  (`each threshold`)[model] as threshold,
-- for each of '', _rows if listed and threshold
  sum(case when score >= ~cut_of_2~ then positives@ else 0 end) as tp@,
  sum(case when score >= ~cut_of_2~ then 0 else positives@ end) as fn@,
  sum(case when score >= ~cut_of_2~ then negatives@ else 0 end) as fp@,
  sum(case when score >= ~cut_of_2~ then 0 else negatives@ end) as tn@,
-- for each of flag_cost, pass_cost if cost column and listed and threshold
  sum(case when score >= ~cut_of_2~ then positives_@ else 0 end) as tp_@,
  sum(case when score >= ~cut_of_2~ then 0 else positives_@ end) as fn_@,
  sum(case when score >= ~cut_of_2~ then negatives_@ else 0 end) as fp_@,
  sum(case when score >= ~cut_of_2~ then 0 else negatives_@ end) as tn_@,
-- if model and threshold
  case model `cases threshold` end as threshold,
-- for each of '', _rows if model and threshold and no table
  sum(case when score >= ~cut_of~ then positives@ else 0 end) as tp@,
  sum(case when score >= ~cut_of~ then 0 else positives@ end) as fn@,
  sum(case when score >= ~cut_of~ then negatives@ else 0 end) as fp@,
  sum(case when score >= ~cut_of~ then 0 else negatives@ end) as tn@,
-- for each of flag_cost, pass_cost if cost column and model and threshold
  sum(case when score >= ~cut_of~ then positives_@ else 0 end) as tp_@,
  sum(case when score >= ~cut_of~ then 0 else positives_@ end) as fn_@,
  sum(case when score >= ~cut_of~ then negatives_@ else 0 end) as fp_@,
  sum(case when score >= ~cut_of~ then 0 else negatives_@ end) as tn_@,
-- if table and threshold
  sum(case when ~is_flagged_row~ then positives else 0 end) as tp,
  sum(case when ~is_flagged_row~ then 0 else positives end) as fn,
  sum(case when ~is_flagged_row~ then negatives else 0 end) as fp,
  sum(case when ~is_flagged_row~ then 0 else negatives end) as tn,
  count(case when ((case model `cases sign` end * score) = case model `cases threshold` end
    or (case model `cases sign` end * score) = sqlroc_internal.as_single(case model `cases threshold` end)
    or (score is null and case model `cases threshold` end is null and tp + fp = 0)) then 1 end) as matches,
-- always
  max(n_missing) as n_missing,
from `previous`
group by `keys`

=== at_gap
as (select
  *,
  max(case when ~gap_at~ >= widest_gap - 1e-12 then score end) over (partition by `keys`) as gap_score,
from `previous`

=== bands
as (select
  *,
  case place when 1 then flag_from when 2 then review_from end as band_from,
  case when place = 1 then flag_tp when place = 2 then review_tp when place = 3 then clear_tp end as positives,
  case when place = 1 then flag_fp when place = 2 then review_fp when place = 3 then clear_fp end as negatives,
from `previous`
cross join (values (1, 'flag'), (2, 'review'), (3, 'clear')) as bands (place, band)

=== beside_bin
as (select
  *,
  sum(case when is_reference = 1 then amount else 0 end) over (partition by `keys`, bin) as reference_in_bin,
from `previous`

=== beside_reference
as (select
  *,
  sum(case when is_reference = 1 then sign(amount) end) over (partition by `keys`) as reference_bins,
  sum(case when is_reference = 1 then ln((nullif(amount, 0)) / nullif(n_reference, 0)) end) over (partition by `keys`) as reference_logs,
  sum(case when is_reference = 1 then (nullif(amount, 0)) / nullif(n_reference, 0) * ln((nullif(amount, 0)) / nullif(n_reference, 0)) end) over (partition by `keys`) as reference_entropy,
-- for each of cases, missing, total, infinite
  sum(case when is_reference = 1 then @ end) over (partition by `keys`) as reference_@,
-- if threshold
  sum(case when is_reference = 1 then flagged end) over (partition by `keys`) as reference_flagged,
-- always
  max(1 - is_reference) over (partition by `keys`) as has_current,
  max(is_reference) over () as any_reference,
from `previous`

=== best
as (select
  *,
  max(objective) over (partition by `keys`) as best,
from `previous`

=== best_rows
as (select
  *,
-- if tuned and no cost column
  ~total_cost_3~ as lowest_cost,
-- if cost column
  ~total_cost_4~ as lowest_cost,
-- if model and tuned
  (case model `cases sign` end * score) as lowest_cost_threshold,
-- if model and no threshold
  (case model `cases sign` end * score) as threshold,
-- if listed and tuned
  ((`each sign`)[model] * score) as lowest_cost_threshold,
-- if listed and no threshold
  ((`each sign`)[model] * score) as threshold,
-- always
from `previous`

=== bin_tests
as not materialized (select
  *,
  case when bin is null then null when expected > 1e-20 * (n_positive + n_negative) and expected < (n_positive + n_negative)
-- if calibration_curve and no weights
    then (n_positive - expected) / nullif(sqrt(abs(if_positive
    + if_negative)), 0)
-- if weights
    then (n_positive - expected) / nullif(sqrt(abs(bin_weight * (if_positive
    + weight_ratio * if_negative))), 0)
-- if calibration_tests
    then (n_positive - expected) / nullif(sqrt(abs((n_positive + n_negative) * (expected / (n_positive + n_negative)) * (1 - (expected / (n_positive + n_negative))) * (1 - (expected / (n_positive + n_negative)))
    + (n_positive + n_negative) * (expected / (n_positive + n_negative)) * (expected / (n_positive + n_negative)) * (1 - (expected / (n_positive + n_negative))))), 0)
-- always
    when abs(n_positive - expected) <= 1e-20 * (n_positive + n_negative) then 0 end as bin_z,
from `previous`

=== bin_weights
as not materialized (select
  *,
  (positive_squares + negative_squares / weight_ratio / weight_ratio) / nullif(n_positive + n_negative / weight_ratio, 0) as bin_weight,
from `previous`

=== binary
as (select
  *,
  case when actual_has_other + predicted_has_other + actual_has_minus * actual_has_zero + predicted_has_minus * predicted_has_zero = 0
    then 1 else 0 end as is_binary,
from `previous`
where amount > 0

=== binned
as (select
  *,
-- if strategy = uniform
  case when score is not null then score end as bin,
-- if strategy = quantile
  case when score is not null then case when floor((tn + fn) / nullif(n_positive + n_negative, 0) * `bins` + 1e-9) + 1 > `bins` then `bins` else floor((tn + fn) / nullif(n_positive + n_negative, 0) * `bins` + 1e-9) + 1 end end as bin,
-- always
from `previous`

=== binned of calibration_tests
as (select
  *,
  case when score is not null then case when floor((n_positive - tp + n_negative - fp) / nullif(n_positive + n_negative, 0) * `bins` + 1e-9) + 1 > `bins` then `bins` else floor((n_positive - tp + n_negative - fp) / nullif(n_positive + n_negative, 0) * `bins` + 1e-9) + 1 end end as bin,
from `previous`

=== bins
as (select
  `keys`,
-- if no edges
  case when score is not null then case when floor((tp + fp - positives - negatives) / nullif(n_positive + n_negative, 0) * `bins` + 1e-9) + 1 > `bins` then `bins` else floor((tp + fp - positives - negatives) / nullif(n_positive + n_negative, 0) * `bins` + 1e-9) + 1 end end as bin,
  min(score) as lowest_score,
-- if edges
  case when score is not null then (select count(distinct item) from unnest(`numbers edges`) as items (item)) + 1 - score end as bin,
  min(lowest) as lowest_score,
-- always
  sum(positives) as hits, sum(negatives) as false_alarms,
-- for each of tp, fp, n_positive, n_negative
  max(@) as @,
-- always
from `previous`
-- if no edges
group by `keys`, case when score is not null then case when floor((tp + fp - positives - negatives) / nullif(n_positive + n_negative, 0) * `bins` + 1e-9) + 1 > `bins` then `bins` else floor((tp + fp - positives - negatives) / nullif(n_positive + n_negative, 0) * `bins` + 1e-9) + 1 end end
-- if edges
group by `keys`, case when score is not null then (select count(distinct item) from unnest(`numbers edges`) as items (item)) + 1 - score end

=== bins of score_drift
as (select
  `keys`,
-- if time
  period,
-- always
  is_reference, bin,
-- for each of amount, cases, infinite, total
  sum(@) as @,
-- if threshold
  sum(flagged) as flagged,
-- for each of reference, own
  max(n_@) as n_@,
-- always
  max(gap) as gap, sum(n_missing) as missing,
  sum(moved + case when turn = 0 then 0
    else turn * (whole_total - total_below + (at_share * n_reference - n_reference + amount_below) * coalesce(x_there, 0)) / nullif(n_reference, 0) end) as moved,
  sum(n_missing) as n_missing,
from `previous`
-- if no time
group by `keys`, is_reference, bin
-- if time
group by `keys`, period, is_reference, bin

=== blocks
as (select
  *,
-- for each of low, level if no group_by
  lead(sqlroc_@) over (order by sqlroc_low asc nulls last) as sqlroc_next_@,
-- if no group_by
  row_number() over (order by sqlroc_low asc nulls last) as sqlroc_block,
  case when row_number() over (order by sqlroc_low asc nulls last) = 1
-- for each of low, level if group_by
  lead(sqlroc_@) over (partition by sqlroc_key_1 order by sqlroc_low asc nulls last) as sqlroc_next_@,
-- if group_by
  row_number() over (order by sqlroc_key_1 asc nulls last, sqlroc_low asc nulls last) as sqlroc_block,
  case when row_number() over (partition by sqlroc_key_1 order by sqlroc_low asc nulls last) = 1
-- always
    then -cast('Infinity' as double) else sqlroc_low end as sqlroc_from,
from `previous`

=== blocks of fit_isotonic
as (select
  *,
  lag(next_score) ~over_3~ as top_score,
  y - lag(y) ~over_3~ as hits,
  x - lag(x) ~over_3~ as false_alarms,
from `previous`

=== by_id
as (select
  *,
  max(model_place) over (partition by group_1) as models,
  count(case when score is not null and outcome is not null then id end) over (partition by group_1, id) as scored_by,
  count(id) over (partition by group_1, id, model) as most_rows,
  case when id is not null and (min(outcome) over (partition by group_1, id)
    < max(outcome) over (partition by group_1, id)
    or min(amount) over (partition by group_1, id)
    < max(amount) over (partition by group_1, id)) then 1 else 0 end as is_unlike,
from `previous`

=== candidates
as (select
  *,
  row_number() over (partition by `keys`, stretch order by score desc nulls first) as place_down,
  row_number() over (partition by `keys` order by score asc nulls last) as place_up,
from `previous`
-- if no table
where (curve_rows <= `points` or (score is null or tn + fn = 0
    or floor((1 - coalesce((fn / nullif(n_positive, 0) + tn / nullif(n_negative, 0)) / 2,
    fn / nullif(n_positive, 0), tn / nullif(n_negative, 0), 1)) * (`points` - 1) + 1e-6)
    > floor((1 - coalesce((((fn + positives)) / nullif(n_positive, 0) + ((tn + negatives)) / nullif(n_negative, 0)) / 2,
    ((fn + positives)) / nullif(n_positive, 0), ((tn + negatives)) / nullif(n_negative, 0), 1)) * (`points` - 1) - 1e-6)))

=== cases
as (select
  `keys`, score,
-- if listed
  score_b,
-- always
  cast(case when outcome then amount else 0 end as double) as positives,
  cast(case when not outcome then amount else 0 end as double) as negatives,
-- for each of cases, squares
  cast(case when outcome then @ else 0 end as double) as positives_@,
  cast(case when not outcome then @ else 0 end as double) as negatives_@,
-- always
  case when outcome is null then cases else 0 end as n_missing,
from `previous`

=== cells
as materialized (select
  *,
  case when case when score between 0 and 1 then cast(score as double) end < 1e-30 then 0 else case when score between 0 and 1 then cast(score as double) end end as p,
  -ln(case when 1 - case when score between 0 and 1 then cast(score as double) end < 2.220446049250313e-16 then 2.220446049250313e-16 else 1 - case when score between 0 and 1 then cast(score as double) end end)
    + ln(case when case when score between 0 and 1 then cast(score as double) end < 2.220446049250313e-16 then 2.220446049250313e-16 else case when score between 0 and 1 then cast(score as double) end end) as x,
from `previous`

=== cells of fit_platt
as materialized (select
  *,
  case when abs(cast(score as double)) <= 1e150 then cast(score as double) end as x,
from `previous`

=== cells of score_drift
as (select
  `keys`, score, n_missing, positives as amount, positives_cases as cases,
-- if threshold
  positives_flagged as flagged,
-- always
  (1 - is_reference) * positives as positives,
  is_reference * positives as negatives,
  case when abs(cast(score as double)) < 1e150 then cast(score as double) else 0 end as x,
  case when not (abs(cast(score as double)) < 1e150) then 1 else 0 end as infinite,
from `previous`

=== chances
as (select
  *, cast(score as double) as p,
from `previous`

=== checked
as (select
  *,
from `previous`
where case
-- if cross_validated_threshold and no cost column or best_threshold and tuned and no cost column
    when `text metric` = 'cost' and `cost_fn` is null
    then error('sqlroc: metric ''cost'' needs cost_fn and cost_fp.')
-- if cross_validated_threshold or best_threshold and tuned
    when `text metric` = 'f_beta' and `beta` is null then error('sqlroc: metric ''f_beta'' needs beta.')
    when `max_flagged` > 0 and `max_flagged` < 1
    then error('sqlroc: max_flagged is a number of cases. For a share of them, pass max_flagged_rate.')
    when `max_flagged` is not null and `prevalence` is not null
    then error('sqlroc: max_flagged counts these rows, and prevalence describes another population. Pass max_flagged_rate, or a weight in place of prevalence.')
    when `text metric` not in ('precision', 'recall', 'sensitivity', 'specificity', 'fpr', 'npv', 'accuracy', 'balanced_accuracy', 'f1', 'mcc', 'kappa', 'youden_j', 'lr_positive', 'lr_negative', 'flagged_rate', 'f_beta', 'closest_topleft', 'cost')
    then error('sqlroc: metric must be one of precision, recall, sensitivity, specificity, fpr, npv, accuracy, balanced_accuracy, f1, mcc, kappa, youden_j, lr_positive, lr_negative, flagged_rate, f_beta, closest_topleft, cost.')
-- if table
    when score = previous_score
    then error('sqlroc: threshold '
-- if table and no takes_models
    || coalesce(cast((`sign` * score) as varchar), 'NULL')
-- if table and takes_models
    || coalesce(cast((case model `cases sign` end * score) as varchar), 'NULL')
-- if table
    || ' has more than one row of counts. Pass group_by, or add the rows up.')
-- if confidence and table or table and no classification_report and no shows_scores or table and takes_models or decision_bands and tuned
    when score is not null and abs(tp + fn - previous_tp - previous_fn) + abs(fp + tn - previous_fp - previous_tn)
    > 1e-9 * (tp + fp + tn + fn)
    then error('sqlroc: the class totals change at threshold '
-- if confidence and table or no classification_report and no roc_crossings and no shows_scores or decision_bands and tuned
    || coalesce(cast((`sign` * score) as varchar), 'NULL')
-- if table and takes_models
    || coalesce(cast((case model `cases sign` end * score) as varchar), 'NULL')
-- if confidence and table or table and no classification_report and no shows_scores or table and takes_models or decision_bands and tuned
    || '. Areas and intervals need the same cases in every row.')
    when score is not null and (tp < previous_tp or fp < previous_fp)
    then error('sqlroc: tp or fp falls at the looser threshold '
-- if confidence and table or no classification_report and no roc_crossings and no shows_scores or decision_bands and tuned
    || coalesce(cast((`sign` * score) as varchar), 'NULL')
-- if table and takes_models
    || coalesce(cast((case model `cases sign` end * score) as varchar), 'NULL')
-- if confidence and table or table and no classification_report and no shows_scores or table and takes_models or decision_bands and tuned
    || '. Check the counts, and direction.')
-- if id
    when most_rows > 1 then error('sqlroc: id `name id` occurs more than once for one model.')
    when is_unlike = 1
    then error('sqlroc: the rows of one id `name id` differ in label, count, weight or cluster.')
-- always
    else true end

=== checked of classification_report_2
as (select
  *,
from `previous`
where case
    when matches = 0
    then error('sqlroc: the table has no row for threshold '
-- if no leaderboard
    || coalesce(cast(given as varchar), 'NULL')
-- if takes_models
    || coalesce(cast(threshold as varchar), 'NULL')
-- always
    || '. Counts are never interpolated.')
    else true end

=== checked of calibration_curve
as (select
  *,
from `previous`
where case
-- if no table or decision_curve
    when fault = 1
-- if decision_curve
    then error('sqlroc: decision_curve needs probabilities of the positive class, so direction cannot be ''lower''.')
-- if calibration_curve
    then error('sqlroc: calibration_curve needs probabilities of the positive class, so direction cannot be ''lower''.')
-- if calibration_tests
    then error('sqlroc: calibration_tests needs probabilities of the positive class, so direction cannot be ''lower''.')
-- if no table or decision_curve
    when fault = 2
    then error('sqlroc: score `name score` has values outside 0 to 1. Make it a probability with fit_isotonic or fit_platt, and calibrate.')
-- if table
    when score = previous_score
    then error('sqlroc: threshold '
    || coalesce(cast((`sign` * score) as varchar), 'NULL')
    || ' has more than one row of counts. Pass group_by, or add the rows up.')
-- always
    else true end

=== checked of metric_table
as (select
  *,
from `previous`
where case
    when abs(cases_again - (positive_units + negative_units)) > 1e-11 * (positive_units + negative_units)
    then error('sqlroc: the source gave different rows when read again. Store it in a table, or pass plan=''group''.')
    else true end

=== checked of score_drift
as (select
  *,
from `previous`
where case when any_reference = 0 then error('sqlroc: no row meets reference, so there is nothing to compare with.') else true end

=== checked of at_capacity
as (select
  *,
from `previous`
where case when fault = 1 then error('sqlroc: value `name value` is NULL, negative or not finite in some rows.') else true end

=== chi_squared
as (select
  *,
  sum(bin_z * bin_z) over (partition by `keys`) as chi,
  count(bin_z) over (partition by `keys`) as freedom,
  count(case when bin is not null and bin_z is null then 1 end) over (partition by `keys`) as untested,
  row_number() over (partition by `keys` order by bin asc nulls last) as term,
from `previous`

=== chosen
as (select
  `keys`, score, n_tied,
-- for each of tp, fp, tn, fn
  case when n_tied > 0 then @ end as @,
-- for each of tp, fp, tn, fn if best_threshold and confidence and no table
  case when n_tied > 0 then @_squares end as @_squares,
-- for each of tp, fp, tn, fn if no table
  case when n_tied > 0 then @_rows end as @_rows,
-- for each of tp_flag, fp_flag, tn_flag, fn_flag, tp_pass, fp_pass, tn_pass, fn_pass if cost column
  case when n_tied > 0 then @_cost end as @_cost,
-- always
  n_positive, n_negative,
-- if best_threshold and confidence and no table
  n_positive_squares, n_negative_squares,
-- if no table
  n_positive_rows, n_negative_rows,
-- for each of flag, pass if cost column
  n_positive_@_cost, n_negative_@_cost,
-- always
  n_missing,
-- if tuned
  positive_factor, negative_factor,
-- always
from `previous`
where tie_place = 1

=== chosen of leaderboard
as (select
  `keys`, score, n_tied, tp, fp, tn, fn,
-- if no table
  tp_rows, fp_rows, tn_rows, fn_rows,
-- for each of flag_cost, pass_cost if cost column
  tp_@, fp_@, tn_@, fn_@,
-- always
  n_positive, n_negative,
-- if no table
  n_positive_rows, n_negative_rows,
-- for each of flag, pass if cost column
  n_positive_@_cost, n_negative_@_cost,
-- always
  n_missing,
from `previous`
where tie_place = 1

=== class_names
as (select
  *,
  (select min(class_name) from sqlroc_input_classes where is_positive) as positive_name,
  (select min(class_name) from sqlroc_input_classes where not is_positive) as negative_name,
from `previous`

=== class_sizes
as (select
  *,
  (select min(model) from sqlroc_input_models where case when ~spelling_2~ in ('true', 'yes') then '1' when ~spelling_2~ in ('false', 'no') then '0' else ~spelling_2~ end = class_key) as true_class,
  sum(size) over (partition by `keys`, class_key) as class_size,
from `previous`

=== classed
as not materialized (select
  *,
  case when score is null then -1 else case label when true then 1 when false then 0 else -1 end end as outcome,
from `previous`

=== classes_checked
as (select
  *,
from `previous`
where case
    when side = 1 and classes > 10000
    then error('sqlroc: label `name label` has more than 10000 values, the limit for classes. Is it an id or a score?')
    when side = 2 and classes > 10000
    then error('sqlroc: predicted `name predicted` has more than 10000 values, the limit for classes. Is it an id or a score?')
    when any_shared = 0 and is_binary = 0 and most_classes <= 10000
    then error('sqlroc: label `name label` and predicted `name predicted` have no class in common: they hold values such as '
    || actual_name
    || ' and '
    || predicted_name
    || '. Spell the classes alike in both.')
    else true end

=== cleared
as (select
  *,
  coalesce(min(case when may_clear = 1 and may_flag = 1 then reach end) over (partition by `keys`),
    min(case when may_clear = 1 then reach end) over (partition by `keys`)) as clear_reach,
from `previous`

=== copies
as (select
  *,
from `previous`
cross join (values (0), (1)) as copies (counted)

=== corners
as (select
  *,
  count(case when pair_side = 1 then 1 end) over (partition by `keys` order by along desc, pair_side asc rows unbounded preceding) as passed_1,
  count(case when pair_side = 2 then 1 end) over (partition by `keys` order by along desc, pair_side asc rows unbounded preceding) as passed_2,
from `previous`
where coalesce(heading <> next_heading, true)

=== counted_again
as (select
  *,
  positive_units + negative_units as cases_again,
from `previous`

=== counted_fits
as (select
  *,
-- if no group_by
  count(*) over () as sqlroc_fits,
-- if group_by
  count(*) over (partition by sqlroc_key_1) as sqlroc_fits,
-- always
from `previous`

=== covered
as (select
  `keys`, along,
  case when passed_1 = 0 then 1 else first_value(y1) over (partition by `keys`, passed_1 order by along desc, pair_side asc rows unbounded preceding)
    - (first_value(along) over (partition by `keys`, passed_1 order by along desc, pair_side asc rows unbounded preceding) - along)
    * first_value(coalesce((y1 - y0) / nullif(along - x0 - y0, 0), 0)) over (partition by `keys`, passed_1 order by along desc, pair_side asc rows unbounded preceding) end as y_1,
  case when passed_2 = 0 then 1 else first_value(y1) over (partition by `keys`, passed_2 order by along desc, pair_side asc rows unbounded preceding)
    - (first_value(along) over (partition by `keys`, passed_2 order by along desc, pair_side asc rows unbounded preceding) - along)
    * first_value(coalesce((y1 - y0) / nullif(along - x0 - y0, 0), 0)) over (partition by `keys`, passed_2 order by along desc, pair_side asc rows unbounded preceding) end as y_2,
from `previous`

=== curve
as (select
-- if no table
  *,
-- if no shows_scores and no table
  n_negative - fp as tn, n_positive - tp as fn,
-- if table
  `keys`,
-- for each of score, top_score, next_score if table
  case when copy = 1 then score end as @,
-- if table
  case copy when 0 then 0 when 1 then tp - coalesce(previous_tp, 0) else fn end as positives,
  case copy when 0 then 0 when 1 then fp - coalesce(previous_fp, 0) else tn end as negatives,
  case copy when 0 then 0 when 1 then tp else tp + fn end as tp,
  case copy when 0 then 0 when 1 then fp else fp + tn end as fp,
  case when copy = 1 then tn when copy = 0 and score is not null then fp + tn else 0 end as tn,
  case when copy = 1 then fn when copy = 0 and score is not null then tp + fn else 0 end as fn,
  case when score is null then 0 else tp + fn end as n_positive,
  case when score is null then 0 else fp + tn end as n_negative, n_missing,
-- if shows_scores and no table
  case when fp_rows = n_negative_rows then 0 else abs(n_negative - fp) end as tn,
  case when tp_rows = n_positive_rows then 0 else abs(n_positive - tp) end as fn,
-- if confidence and threshold_metrics and no table or best_threshold and confidence and no table
  case when fp_rows = n_negative_rows then 0 else abs(n_negative_squares - fp_squares) end as tn_squares,
  case when tp_rows = n_positive_rows then 0 else abs(n_positive_squares - tp_squares) end as fn_squares,
-- if shows_scores and no table
  n_negative_rows - fp_rows as tn_rows, n_positive_rows - tp_rows as fn_rows,
-- for each of flag_cost, pass_cost if cost column
  case when fp_rows = n_negative_rows then 0 else n_negative_@ - fp_@ end as tn_@,
  case when tp_rows = n_positive_rows then 0 else n_positive_@ - tp_@ end as fn_@,
-- if value
  n_negative_value - fp_value as tn_value,
  n_positive_value - tp_value as fn_value,
-- always
from `previous`
-- if thresholds and no table or decision_curve and no table
where is_listed = 1
-- if confidence and table or table and no classification_report and no shows_scores or table and takes_models or decision_bands and table and tuned
cross join (values (0), (1), (2)) as copies (copy)
where (copy = 0 and place = 1 or copy = 1 and score is not null
    or copy = 2 and score is not null and next_score is null and tn + fn > 0)
-- if shows_scores and table and no confidence and no decision_bands and no leaderboard or classification_report or decision_bands and table and thresholds
cross join (values (0), (1)) as copies (copy)
where (copy = 0 and place = 1 or copy = 1 and score is not null)

=== curve of fit_isotonic
as (select
  *, n_negative - fp as tn, n_positive - tp as fn,
from `previous`

=== curve of calibration_curve
as (select
  *,
  case when fp_rows = n_negative_rows then 0 else abs(n_negative - fp) end as tn,
  case when tp_rows = n_positive_rows then 0 else abs(n_positive - tp) end as fn,
-- if weights
  n_negative_cases - fp_cases as tn_cases,
  n_positive_cases - tp_cases as fn_cases,
  case when fp_rows = n_negative_rows then 0 else abs(n_negative_squares - fp_squares) end as tn_squares,
  case when tp_rows = n_positive_rows then 0 else abs(n_positive_squares - tp_squares) end as fn_squares,
-- for each of rows, expected, if_positive, if_negative
  n_negative_@ - fp_@ as tn_@, n_positive_@ - tp_@ as fn_@,
-- always
from `previous`

=== cuts
as materialized (select
  `keys`, score as cut, sign(n_tied) as is_met,
  min(sign(n_tied)) over (partition by group_1) as all_are_met,
from `previous`

=== dealt
as materialized (select
  `keys`, score, label, amount, cases, squares,
-- if cost column
  cost_tp, cost_fp, cost_tn, cost_fn,
-- if folds
  1 + mod(cast(dense_rank() over (partition by `keys` order by stratum desc, mod(y * y + x, 2147483647) asc, unit asc) as bigint) - 1, cast(`folds` as bigint)) as fold,
-- if no folds
  1 + mod(cast(dense_rank() over (partition by `keys` order by stratum desc, mod(y * y + x, 2147483647) asc, unit asc) as bigint) - 1, cast(10 as bigint)) as fold,
-- always
from `previous`

=== decayed
as not materialized (select
  *,
-- for each of intercept, slope
  exp(-case when abs(@_z) > 200 then 200 else abs(@_z) end) as @_e,
-- always
from `previous`

=== differences
as not materialized (select
  *, value_a - value_b as difference,
-- if compare_groups
  variance_a + variance_b as difference_variance,
-- if compare_models
  case when spread > 1e-12 * (spread_scale) then spread when spread is not null then 0 end as difference_variance,
-- always
  sqlroc_internal.critical_z(`confidence`) as critical_z,
from `previous`

=== drawn
as not materialized (select
  *,
  mod(unit * 1103515245 + cast(`seed` as bigint) * 48271, 2147483647) as x,
from `previous`

=== edges
as (select
  *,
from `previous`
where (reach = flag_reach or reach = clear_reach)

=== ends
as (select
  `keys`,
-- if thresholds
  case when count(*) = count((`sign` * threshold)) then max((`sign` * threshold)) end as flag_from,
  min((`sign` * threshold)) as review_from,
-- if tuned
  max(case when reach = flag_reach then score end) as flag_from, min(score) as review_from,
-- always
  min(tp) as flag_tp, min(fp) as flag_fp,
-- for each of tp, fp
  max(@) - min(@) as review_@,
-- always
  min(fn) as clear_tp, min(tn) as clear_fp,
-- for each of positive, negative, missing
  max(n_@) as n_@,
-- always
from `previous`
group by `keys`

=== errors
as not materialized (select
  *,
-- for each of spiegelhalter, intercept, slope
  sqrt(nullif(@_bend, 0)) as @_error,
-- always
  n_positive / nullif(expected_pos + expected_neg, 0) as ratio,
  sqlroc_internal.critical_z(`confidence`) as z,
from `previous`

=== expected
as (select
  *,
-- for each of positives, negatives
  @ * p as @_expected,
-- always
from `previous`

=== far
as (select
  `keys`, score, is_single, label, amount,
-- if weights
  cases, squares,
-- always
  scale, steps,
  case when scale not between 1 and 1e22 then case
    when abs(steps) in (power(1e1, `digits` + (-1)), power(1e1, `digits` + 0))
    then sign(steps) * power(1e1, round(log10(abs(steps / scale))))
    when scale < 1 then steps * round(1 / scale)
    else steps / scale end end as far,
from `previous`

=== few_folds
as materialized (select
  *,
from `previous`
-- if fold
where case
    when folds > 100
    then error('sqlroc: fold `name fold` has more than 100 values, the limit for cross_validated_threshold.')
    else true end

=== few_others
as materialized (select
  *,
from `previous`
where case
-- if takes_models
    when others > 30
-- if compare_groups
    when others > 300
    then error('sqlroc: between `name between` has more than 300 values, the limit for compare_groups.')
-- if compare_models
    then error('sqlroc: model `name model` has more than 30 values, the limit for compare_models.')
-- if roc_crossings
    then error('sqlroc: model `name model` has more than 30 values, the limit for roc_crossings.')
-- always
    else true end

=== fit
as materialized (
    with recursive sqlroc_rounds as (select
  `keys`, has_slope, reach, rounds, centre, a, b, safe_a, safe_b, safe_loss, converged,
from `previous`
    union all (
    with sqlroc_going as (select * from sqlroc_rounds as so_far where rounds < 200 and converged = 0
),
sqlroc_linear as (select
  s.group_1 as `keys`,
-- for each of has_slope, reach, rounds, centre, a, b, safe_a, safe_b, safe_loss
  s.@ as @,
-- always
  c.positives, c.negatives, c.x - s.centre as dx, s.a + s.b * (c.x - s.centre) as z,
from sqlroc_cells as c
join sqlroc_going as s on c.group_1 is not distinct from s.group_1
where case when c.x is not null and s.rounds is not null then 1 else 0 end = 1
),
sqlroc_decayed as not materialized (select
  *,
  exp(-case when abs(z) > 200 then 200 else abs(z) end) as e,
from sqlroc_linear
),
sqlroc_residuals as not materialized (select
  *,
  positives * case when z > 0 then e else 1 end / (1 + e) + negatives * -case when z > 0 then 1 else e end / (1 + e) as residual,
  (positives + negatives) * e / ((1 + e) * (1 + e)) as bend,
from sqlroc_decayed
),
sqlroc_round_sums as (select
  `keys`, has_slope, reach, rounds, centre, a, b, safe_a, safe_b, safe_loss,
  sum((positives + negatives) * ln(1 + e) + case when z > 0 then negatives else -positives end * z) as loss,
  sum(residual) as g0, sum(residual * dx) as g1, sum(bend) as h0,
  (sum(bend * dx)) / nullif(sum(bend), 0) as shift, sum(bend * dx * dx) as h2,
from sqlroc_residuals
group by `keys`, has_slope, reach, rounds, centre, a, b, safe_a, safe_b, safe_loss
),
sqlroc_round_steps as (select
  *,
  case when loss <= safe_loss * (1 + 1e-10) and h0 > 0 and (has_slope = 0 or (h2 - shift * shift * h0) > 0) then 1 else 0 end as is_better,
  g0 / nullif(h0, 0) as step_a,
  case when has_slope = 0 then 0 else (g1 - shift * g0) / nullif((h2 - shift * shift * h0), 0) end as step_b,
from sqlroc_round_sums
),
sqlroc_round as (select
  `keys`, has_slope, reach, rounds + 1 as rounds,
  case when is_better = 1 then centre + shift else centre end as centre,
  case when is_better = 1 then a + b * shift + step_a else (a + safe_a) / 2 end as a,
  case when is_better = 1 then b + step_b else (b + safe_b) / 2 end as b,
  case when is_better = 1 then a + b * shift else safe_a end as safe_a,
-- for each of b, loss
  case when is_better = 1 then @ else safe_@ end as safe_@,
-- always
  case when is_better = 1 and abs(step_a) < 1e-5 and abs(step_b) * reach < 1e-5 * (1 + abs(b) * reach)
    then 1 else 0 end as converged,
from sqlroc_round_steps
)
    select * from sqlroc_round
    )
    )
    select
  *,
from sqlroc_rounds
where (converged = 1 or rounds = 200)

=== fit of calibrate
as (select
-- if group_by
  `key group_by` as sqlroc_key_1,
-- for each of intercept, slope if method = platt
  cast(@ as double) as sqlroc_@,
-- if method = isotonic
  cast(min_score as double) as sqlroc_low,
  cast(max_score as double) as sqlroc_high,
  cast(probability as double) as sqlroc_level,
-- always
  1 as sqlroc_found,
from `table fit`

=== fitted
as (select
  a.*,
-- for each of intercept, slope
  b.@_a as @_a, b.@_b as @_b, b.@_centre as @_centre,
-- always
from sqlroc_cells as a
join sqlroc_lines as b on a.group_1 is not distinct from b.group_1

=== flagged
as (select
  *,
  max(case when may_flag = 1 and reach <= clear_reach then reach end) over (partition by `keys`) as flag_reach,
from `previous`

=== folded
as (select
  `keys`,
-- if no predicted
  score,
-- if predicted
  case when score is not null then 0 end as score, predicted,
-- always
  label, sum(amount) as amount,
-- if tuned or no calibration_curve and no score_counts or weights
  sum(cases) as cases,
-- if confidence and shows_scores or calibration_curve and weights or score_counts and weights
  sum(squares) as squares,
-- if no classification_report and no multiclass_summary and no shows_scores
  sum(amount * p) as amount_expected,
-- if calibration_curve
  sum(amount * p * (1 - p) * (1 - p)) as amount_if_positive,
  sum(amount * p * p * (1 - p)) as amount_if_negative, min(p) as lowest, max(p) as highest,
-- if tuned and no threshold or shows_scores and no confusion_matrix and no lift_table and no score_counts
  cast(count(*) as double) as rows_read,
-- for each of tp, fp, tn, fn if cost column
  sum(amount * cost_@) as cost_@,
-- if calibration_summary
  sum(amount * (1 - p) * (1 - p)) as positives_brier,
  sum(amount * p * p) as negatives_brier,
  sum(amount * -ln(case when p < 2.220446049250313e-16 then 2.220446049250313e-16 else p end)) as positives_log_loss,
  sum(amount * -ln(case when 1 - p < 2.220446049250313e-16 then 2.220446049250313e-16 else 1 - p end)) as negatives_log_loss,
-- if fold or no classification_report and no multiclass_summary and no shows_scores or decision_curve
  min(fault) as fault,
-- if lift_table
  min(own_score) as lowest,
-- always
from `previous`
-- if no predicted
group by `keys`, score, label
-- if predicted
group by `keys`, case when score is not null then 0 end, predicted, label

=== folds
as (select
  `keys` as held_out,
  count(*) over (partition by group_1) as folds,
from `previous`
where fold is not null
group by `keys`

=== found
as (select
  `keys`, given, count(is_match) as matches, given as threshold,
-- for each of score, tp, fp, tn, fn, n_positive, n_negative
  max(case when is_match = 1 then @ end) as @,
-- always
  max(n_missing) as n_missing,
from `previous`
group by `keys`, given

=== gaps
as (select
  *,
-- for each of pos, neg
  lost_@_a - lost_@_b as lost_@,
-- always
from `previous`

=== gaps of roc_crossings
as (select
  `keys`, along, along - y_1 as x, y_1 as y,
  case when abs(y_1 - y_2) > 1e-12 then y_1 - y_2 else 0 end as gap,
from `previous`

=== headed
as (select
  *,
  lead(heading) over (partition by `keys`, pair_side order by along asc) as next_heading,
from `previous`
where (along > x0 + y0 + 1e-15 or along = 0)

=== held_out
as (select
  `keys`,
-- for each of tp, fp, tn, fn
  case when is_feasible = 1 then @ end as @,
-- for each of tp, fp, tn, fn if confidence
  case when is_feasible = 1 then @_squares end as @_squares,
-- for each of tp, fp, tn, fn
  case when is_feasible = 1 then @_rows end as @_rows,
-- for each of tp_flag, fp_flag, tn_flag, fn_flag, tp_pass, fp_pass, tn_pass, fn_pass if cost column
  case when is_feasible = 1 then @_cost end as @_cost,
-- always
  n_positive, n_negative,
-- if confidence
  n_positive_squares, n_negative_squares,
-- always
  n_positive_rows, n_negative_rows,
-- for each of flag, pass if cost column
  n_positive_@_cost, n_negative_@_cost,
-- always
  n_missing,
-- if fold
  fault,
-- always
from `previous`

=== holm
as (select /* Holm's adjustment for the number of tests. */
  *,
  max(scaled_p) over (partition by group_1 order by p_value asc nulls last rows unbounded preceding) as holm,
from `previous`

=== hosmer_lemeshow
as (select
  *,
  case when hosmer_lemeshow = 0 then 1 when hosmer_lemeshow > 0 then case when series + is_odd * normal_tail > 1 then 1 else series + is_odd * normal_tail end end as hosmer_lemeshow_p,
from `previous`

=== hull
as (
    with recursive sqlroc_rounds as (
        select
            `keys`, score, next_score, cast(fp as double) as x, cast(tp as double) as y,
            0e0 as ax, 0e0 as ay, cast(n_negative as double) as bx, cast(n_positive as double) as by_,
            score is null or next_score is null as is_corner
        from `previous`
        union all
        select
            `keys`, score, next_score, x, y,
            case when x + y > far_x + far_y then far_x else ax end, case when x + y > far_x + far_y then far_y else ay end,
            case when x + y > far_x + far_y then bx else far_x end, case when x + y > far_x + far_y then by_ else far_y end,
            x = far_x and y = far_y
        from (
            select
                *,
                min(case when is_farthest then x end) over (partition by `keys`, ax, ay) as far_x,
                min(case when is_farthest then y end) over (partition by `keys`, ax, ay) as far_y
            from (
                select *, (y - ay) * (bx - ax) - (x - ax) * (by_ - ay)
                    = max((y - ay) * (bx - ax) - (x - ax) * (by_ - ay)) over (partition by `keys`, ax, ay) as is_farthest
                from sqlroc_rounds
                where not is_corner and (y - ay) * (bx - ax) - (x - ax) * (by_ - ay) > 1e-13 * bx * by_
            ) as measured
        ) as above
    )
    select `keys`, score, next_score, x, y from sqlroc_rounds where is_corner

=== intervals
as (select
  *,
  case
    when metric in ('auc', 'average_precision', 'ks', 'balanced_accuracy', 'f1', 'f_beta', 'brier') then value / (value + (1 - value) * stretch_low)
    when metric in ('gini', 'mcc', 'kappa', 'youden_j') then -1 + 2 * (value + 1) / ((value + 1) + (1 - value) * stretch_low)
    when metric in ('precision', 'recall', 'sensitivity', 'specificity', 'fpr', 'npv', 'accuracy', 'flagged_rate') then share_low
    when metric in ('lr_positive', 'lr_negative', 'expected_cost', 'log_loss') then value / stretch_low
    end as low,
  case
    when metric in ('auc', 'average_precision', 'ks', 'balanced_accuracy', 'f1', 'f_beta', 'brier') then value / (value + (1 - value) / stretch_high)
    when metric in ('gini', 'mcc', 'kappa', 'youden_j') then -1 + 2 * (value + 1) / ((value + 1) + (1 - value) / stretch_high)
    when metric in ('precision', 'recall', 'sensitivity', 'specificity', 'fpr', 'npv', 'accuracy', 'flagged_rate') then share_high
    when metric in ('lr_positive', 'lr_negative', 'expected_cost', 'log_loss') then value * stretch_high
    end as high,
from `previous`

=== judged
as (select
  *, max(is_shared) over () as any_shared,
  max(class_number) over (partition by side) as classes,
  max(class_number) over () as most_classes,
from `previous`

=== judged of metric_table
as (select
  *,
  max(is_improper) over () as any_improper,
from `previous`

=== judged of cross_validated_threshold
as (select
  r.group_1 as group_1,
-- if fold
  r.fold as fold,
-- always
  case when r.score >= c.cut then 1 when r.score is not null then 0 end as score,
-- for each of label, amount, cases, squares
  r.@ as @,
-- for each of tp, fp, tn, fn if cost column
  r.cost_@ as cost_@,
-- if no fold
  r.fold as fold,
-- if fold
  r.fault as fault,
-- always
  cut, is_met, all_are_met,
-- if no fold
from sqlroc_dealt as r
-- if fold
from sqlroc_rows as r
-- always
left join sqlroc_cuts as c on r.group_1 is not distinct from c.group_1 and c.held_out = r.fold

=== judged of decision_bands
as (select
  *,
  case when tn + fn = 0
    or (`min_recall` is null or sqlroc.recall(tp, fp, tn, fn) >= `min_recall` - 1e-12)
    and (`min_npv` is null or sqlroc.npv(tp, fp, tn, fn) >= `min_npv` - 1e-12) and coalesce(`min_recall`, `min_npv`) is not null then 1 else 0 end as may_clear,
  case when tp + fp = 0
    or (`min_precision` is null or sqlroc.precision(tp, fp, tn, fn) >= `min_precision` - 1e-12)
    and (`min_specificity` is null or sqlroc.specificity(tp, fp, tn, fn) >= `min_specificity` - 1e-12) and coalesce(`min_specificity`, `min_precision`) is not null then 1 else 0 end as may_flag,
-- if no table
  tp_rows + fp_rows as reach,
-- if table
  tp + fp as reach,
-- always
from `previous`

=== keyed
as (select
  *,
-- for each of actual, predicted
  case when is_binary = 1 and @_class = '-1' then '0' else @_class end as @_key,
-- always
from `previous`

=== keyed of multiclass_auc
as not materialized (select
  *,
  case when ~spelling~ in ('true', 'yes') then '1' when ~spelling~ in ('false', 'no') then '0' else ~spelling~ end as class_key,
from `previous`

=== kinds
as (select
  *,
-- if classification_report
  case when kind = 1 then class_key end as row_key,
-- if multiclass_auc
  case when kind = 1 then model end as row_key,
-- always
from `previous`
cross join (values (1), (2), (3), (4)) as kinds (kind)

=== labels
as (select
  `keys`, label,
  cast(sum(case when score_1 is not null then amount else 0 end) as double) as size,
from `previous`
group by `keys`, label

=== leads
as (select
  `keys`, along, sign(gap) as side,
-- for each of x, y
  @_before + (@ - @_before) * gap_before / nullif(gap_before - gap, 0) as @_start,
-- always
  coalesce(lag(sign(gap)) over (partition by `keys` order by along asc), 0) as side_before,
  count(*) over (partition by `keys`) as leads,
from `previous`
where (gap_before is null or (gap <> 0 and sign(gap) <> sign(gap_before)))

=== level
as not materialized (select
  *,
  sqlroc_internal.critical_z(`confidence`) as z,
from `previous`

=== level of best_threshold
as not materialized (select
  *,
  sqlroc_internal.critical_z(`confidence`) + 0.45e0 as z,
from `previous`

=== linear
as (select
  *,
-- for each of intercept, slope
  @_a + @_b * (x - @_centre) as @_z,
-- always
from `previous`

=== lines
as materialized (select
  `keys`,
-- for each of a, b, centre
  max(case when has_slope = 0 and converged = 1 then @ end) as intercept_@,
-- for each of a, b, centre
  max(case when has_slope = 1 and converged = 1 then @ end) as slope_@,
-- always
from `previous`
group by `keys`

=== listed
as (select
  *,
from `previous`
where (score is not null or tp + fp = 0)

=== looked_up
as (select
  *,
-- for each of total, amount
  sum(case when is_reference = 1 and at_share is not null then @ else 0 end) over (partition by `keys` order by at_share desc nulls last, is_reference desc rows unbounded preceding) as @_below,
-- always
  max(case when is_reference = 1 and at_share is not null then x end) over (partition by `keys` order by at_share desc nulls last, is_reference desc rows unbounded preceding) as x_there,
  sum(case when is_reference = 1 and at_share is not null then total else 0 end) over (partition by `keys`) as whole_total,
from `previous`

=== map
as materialized (select
  *,
from `previous`
where case
-- if method = platt
    when sqlroc_fits > 1
-- if method = isotonic
    when sqlroc_next_low <= sqlroc_high
-- always
    then error('sqlroc: the fit holds several maps. Pass the group_by and model that it was made with.')
-- if method = platt
    when sqlroc_slope is null
    then error('sqlroc: the fit did not converge, so it cannot be applied. Try fit_isotonic.')
-- always
    else true end

=== maps
as (select
  a.*, b.a as a,
-- for each of b, centre, converged
  b.@ as @,
-- always
from `previous` as a
join sqlroc_fit as b on a.group_1 is not distinct from b.group_1

=== margins
as not materialized (select
  *,
-- if no table
  sqlroc_internal.wilson_margin(tp, fp, z, precision_hit_weight, precision_miss_weight, 1) as precision_margin,
  sqlroc_internal.wilson_margin(tp, fn, z, recall_hit_weight, recall_miss_weight, 1) as recall_margin,
  sqlroc_internal.wilson_margin(tn, fp, z, specificity_hit_weight, specificity_miss_weight, 1) as specificity_margin,
  sqlroc_internal.wilson_margin(fp, tn, z, fpr_hit_weight, fpr_miss_weight, 1) as fpr_margin,
  sqlroc_internal.wilson_margin(tn, fn, z, npv_hit_weight, npv_miss_weight, 1) as npv_margin,
-- for each of accuracy, flagged_rate if no table
  sqlroc_internal.wilson_margin(@_hits, @_misses, z, @_hit_weight, @_miss_weight, 1) as @_margin,
-- if table
  sqlroc_internal.wilson_margin(tp, fp, z, 1, 1, 1) as precision_margin,
  sqlroc_internal.wilson_margin(tp, fn, z, 1, 1, 1) as recall_margin,
  sqlroc_internal.wilson_margin(tn, fp, z, 1, 1, 1) as specificity_margin,
  sqlroc_internal.wilson_margin(fp, tn, z, 1, 1, 1) as fpr_margin,
  sqlroc_internal.wilson_margin(tn, fn, z, 1, 1, 1) as npv_margin,
-- for each of accuracy, flagged_rate if table
  sqlroc_internal.wilson_margin(@_hits, @_misses, z, 1, 1, 1) as @_margin,
-- always
from `previous`

=== margins of metric_table
as not materialized (select
  *,
  sqlroc_internal.wilson_margin(share_hits, share_misses, z, share_hit_weight, share_miss_weight, 1) as share_margin,
from `previous`

=== margins of calibration_curve
as not materialized (select
  *,
-- if no weights
  sqlroc_internal.wilson_margin(n_positive, n_negative, z, 1, 1, 1) as rate_margin,
-- if weights
  sqlroc_internal.wilson_margin(n_positive, n_negative, z, bin_weight, rate_miss_weight, 1) as rate_margin,
-- always
from `previous`

=== margins of calibration_tests
as not materialized (select
  *,
  (spiegelhalter_pos + spiegelhalter_neg) / spiegelhalter_error as spiegelhalter_z,
  exp(z * sqrt(abs(((-ratio) * (-ratio) * expected_pos_x_expected_pos
    + 2 * (-ratio) * expected_pos
    + n_positive
    + (-ratio) * (-ratio) * expected_neg_x_expected_neg))) / nullif(n_positive, 0)) as ratio_margin,
from `previous`

=== matrix
as (select
  `keys`,
-- if threshold and no threshold column
  `threshold` as threshold,
-- if threshold column
  cast(null as double) as threshold,
-- if no predicted
  sum(case when score = 1 then positives else 0 end) as tp,
  sum(case when score = 1 then 0 else positives end) as fn,
  sum(case when score = 1 then negatives else 0 end) as fp,
  sum(case when score = 1 then 0 else negatives end) as tn,
-- if confidence
  sum(case when score = 1 then positives_squares else 0 end) as tp_squares,
  sum(case when score = 1 then 0 else positives_squares end) as fn_squares,
  sum(case when score = 1 then negatives_squares else 0 end) as fp_squares,
  sum(case when score = 1 then 0 else negatives_squares end) as tn_squares,
-- if cross_validated_threshold
  sum(case when score = 1 then positives_rows else 0 end) as tp_rows,
  sum(case when score = 1 then 0 else positives_rows end) as fn_rows,
  sum(case when score = 1 then negatives_rows else 0 end) as fp_rows,
  sum(case when score = 1 then 0 else negatives_rows end) as tn_rows,
-- for each of flag_cost, pass_cost if cost column
  sum(case when score = 1 then positives_@ else 0 end) as tp_@,
  sum(case when score = 1 then 0 else positives_@ end) as fn_@,
  sum(case when score = 1 then negatives_@ else 0 end) as fp_@,
  sum(case when score = 1 then 0 else negatives_@ end) as tn_@,
-- if no predicted
  sum(positives) as n_positive, sum(negatives) as n_negative,
-- if confidence
  sum(positives_squares) as n_positive_squares,
  sum(negatives_squares) as n_negative_squares,
-- if cross_validated_threshold
  sum(positives_rows) as n_positive_rows,
  sum(negatives_rows) as n_negative_rows,
-- for each of flag_cost, pass_cost if cost column
  sum(positives_@) as n_positive_@, sum(negatives_@) as n_negative_@,
-- if no predicted
  sum(n_missing) as n_missing,
-- if fold
  min(min(fault)) over () as fault,
-- if predicted
  actual_key, predicted_key,
  sum(case when side = 1 then amount else 0 end) as cases,
  min(case when side = 1 then class_name end) as actual,
  min(case when side = 2 then class_name end) as predicted, max(n_missing) as n_missing,
-- always
from `previous`
-- if no predicted
group by `keys`
-- if predicted
group by `keys`, actual_key, predicted_key

=== matrix of classification_report
as (select
  `keys`,
-- if no threshold column
  `threshold` as threshold,
-- if threshold column
  cast(null as double) as threshold,
-- always
  sum(case when score = 1 then positives else 0 end) as tp,
  sum(case when score = 1 then 0 else positives end) as fn,
  sum(case when score = 1 then negatives else 0 end) as fp,
  sum(case when score = 1 then 0 else negatives end) as tn, sum(positives) as n_positive,
  sum(negatives) as n_negative, sum(n_missing) as n_missing,
from `previous`
group by `keys`

=== measured
as (select
  `keys`, tp, fp, tn, fn, n_missing, threshold,
-- for each of precision, recall, sensitivity, specificity, fpr, npv, accuracy, balanced_accuracy, f1, mcc, kappa, youden_j, lr_positive, lr_negative, flagged_rate
  sqlroc.@(tp, fp, tn, fn) as @,
-- if tuned and no cost column
  ~total_cost_3~ as total_cost,
  (~total_cost_3~) / nullif(n_positive + n_negative, 0) as expected_cost,
-- if cost column
  ~total_cost_4~ as total_cost,
  (~total_cost_4~) / nullif(n_positive + n_negative, 0) as expected_cost,
-- always
  (abs(n_positive * n_negative - pairs_lost)) / nullif(n_positive * n_negative, 0) as auc,
  precision_sum / nullif(n_positive, 0) as average_precision,
-- if tuned
  lowest_cost, lowest_cost_threshold,
-- always
from `previous`

=== mixed
as not materialized (select
  *, mod(x * x + 12345, 2147483647) as y,
from `previous`

=== models
as (select
  a.*,
-- for each of '', _threshold if tuned
  b.lowest_cost@ as lowest_cost@,
-- for each of threshold, tp, fp, tn, fn if no threshold
  b.@ as @,
-- for each of tp, fp, tn, fn if no table and no threshold
  b.@_rows as @_rows,
-- for each of flag_cost, pass_cost if cost column and no threshold
  b.tp_@ as tp_@, b.fp_@ as fp_@, b.tn_@ as tn_@, b.fn_@ as fn_@,
-- always
from sqlroc_areas as a
join sqlroc_best_rows as b on a.group_1 is not distinct from b.group_1 and a.model is not distinct from b.model

=== named
as (select
  *,
  coalesce(min(case when side = 1 then actual_name end) over (partition by class_key),
    min(case when side = 2 then predicted_name end) over (partition by class_key)) as class_name,
  max(side) over (partition by class_key) - min(side) over (partition by class_key) as is_shared,
  dense_rank() over (partition by side order by class_key asc nulls last) as class_number,
from `previous`

=== named of best_threshold
as (select
  *,
-- if no cost column
  ~metric~ as chosen_by,
-- if cost column
  ~metric_2~ as chosen_by,
-- always
from `previous`

=== named of multiclass_auc
as materialized (select
  *,
from `previous`
where case
    when class_key is not null and true_class is null
    then error('sqlroc: label `name label` holds the class '
    || class_key
    || ', for which score names no column.')
    else true end

=== nearest
as (select
  `keys`, score, is_single, label, amount,
-- if weights
  cases, squares,
-- always
  scale,
  cast(floor(score * scale + 0.5e0) as double) as steps,
from `previous`

=== neighbours
as (select
  `keys`, score, tp, fp, tn, fn,
  row_number() over (partition by `keys` order by score desc nulls last) as place,
  lead(score) over (partition by `keys` order by score desc nulls last) as next_score,
  sum(case when score is null and tp + fp > 0 then 1 else 0 end) over (partition by `keys`) as n_missing,
-- for each of score, tp, fp, tn, fn
  lag(@) over (partition by `keys` order by score desc nulls last) as previous_@,
-- if decision_curve
  min(fault) over () as fault,
-- always
from `previous`

=== new
as not materialized (select
  *, row_number() over () as sqlroc_row,
from `table source`

=== numbered
as materialized (select
  *,
  dense_rank() over (partition by group_1 order by model asc nulls last) as own_place,
from `previous`

=== numbered of compare_groups
as materialized (select
  *,
  dense_rank() over (partition by group_1 order by side asc nulls last) as own_place,
from `previous`

=== numbered of cross_validated_threshold
as (select
  *,
-- if no cost column
  cast(row_number() over (partition by `keys` order by outcome asc nulls last, score asc nulls last, amount asc nulls last, cases asc nulls last, squares asc nulls last) as bigint) as unit,
-- if cost column
  cast(row_number() over (partition by `keys` order by outcome asc nulls last, score asc nulls last, amount asc nulls last, cases asc nulls last, squares asc nulls last, cost_tp asc nulls last, cost_fp asc nulls last, cost_tn asc nulls last, cost_fn asc nulls last) as bigint) as unit,
-- always
  outcome as stratum,
from `previous`

=== objective
as (select
  *,
-- if tuned and no table or tuned and no confidence
  case when (`min_recall` is null or sqlroc.recall((tp * positive_factor), (fp * negative_factor), (tn * negative_factor), (fn * positive_factor)) >= `min_recall` - 1e-12)
-- if confidence and table and tuned
  case when (score is not null or tp + fp = 0) then case when (`min_recall` is null or sqlroc.recall((tp * positive_factor), (fp * negative_factor), (tn * negative_factor), (fn * positive_factor)) >= `min_recall` - 1e-12)
-- for each of npv, precision, specificity if tuned
    and (`min_@` is null or sqlroc.@((tp * positive_factor), (fp * negative_factor), (tn * negative_factor), (fn * positive_factor)) >= `min_@` - 1e-12)
-- if tuned
    and (`max_flagged` is null or ((tp * positive_factor) + (fp * negative_factor)) <= `max_flagged` * (1 + 1e-12))
    and (`max_flagged_rate` is null or sqlroc.flagged_rate((tp * positive_factor), (fp * negative_factor), (tn * negative_factor), (fn * positive_factor)) <= `max_flagged_rate` + 1e-12) then case
-- for each of precision, recall, sensitivity, specificity if tuned
    when chosen_by = '@' then sqlroc.@((tp * positive_factor), (fp * negative_factor), (tn * negative_factor), (fn * positive_factor))
-- if tuned
    when chosen_by = 'fpr' then -sqlroc.fpr((tp * positive_factor), (fp * negative_factor), (tn * negative_factor), (fn * positive_factor))
-- for each of npv, accuracy, balanced_accuracy, f1, mcc, kappa, youden_j, lr_positive if tuned
    when chosen_by = '@' then sqlroc.@((tp * positive_factor), (fp * negative_factor), (tn * negative_factor), (fn * positive_factor))
-- for each of lr_negative, flagged_rate if tuned
    when chosen_by = '@' then -sqlroc.@((tp * positive_factor), (fp * negative_factor), (tn * negative_factor), (fn * positive_factor))
-- if tuned
    when chosen_by = 'f_beta' then sqlroc.f_beta((tp * positive_factor), (fp * negative_factor), (tn * negative_factor), (fn * positive_factor), `beta`)
    when chosen_by = 'closest_topleft' then -sqrt(power(1 - sqlroc.recall((tp * positive_factor), (fp * negative_factor), (tn * negative_factor), (fn * positive_factor)), 2) + power(sqlroc.fpr((tp * positive_factor), (fp * negative_factor), (tn * negative_factor), (fn * positive_factor)), 2))
-- if tuned and no cost column
    when chosen_by = 'cost' then -~total_cost~
-- if cost column
    when chosen_by = 'cost' then -~total_cost_2~
-- if tuned and no table or tuned and no confidence
    end end as objective,
-- if confidence and table and tuned
    end end end as objective,
-- if no table and no tuned or no confidence and no tuned
  sqlroc.youden_j(tp, fp, tn, fn) as objective,
-- if confidence and table and no tuned
  case when (score is not null or tp + fp = 0) then sqlroc.youden_j(tp, fp, tn, fn) end as objective,
-- always
from `previous`

=== objective of leaderboard
as (select
  *,
-- if no table and no tuned
  sqlroc.youden_j(tp, fp, tn, fn) as objective,
-- if tuned and no cost column and no table
  -~total_cost_3~ as objective,
-- if cost column
  -~total_cost_4~ as objective,
-- if table and no tuned
  case when (score is not null or tp + fp = 0) then sqlroc.youden_j(tp, fp, tn, fn) end as objective,
-- if table and tuned
  case when (score is not null or tp + fp = 0) then -~total_cost_3~ end as objective,
-- always
from sqlroc_whole_curve

=== odds
as (select
  *,
  (cast(threshold as double)) / nullif(case when threshold < 1 and threshold >= 0 then 1 - threshold end, 0) as odds,
from `previous`

=== opened
as (select /* Each curve opens with a row that flags nobody. */
  `keys`,
  case when counted = 1 then score end as score,
-- for each of positives, negatives, tp, fp
  counted * @ as @,
-- for each of positives, negatives, tp, fp if calibration_curve and weights
  counted * @_cases as @_cases,
-- for each of positives, negatives, tp, fp if confidence and shows_scores and no cross_validated_threshold or calibration_curve and weights
  counted * @_squares as @_squares,
-- for each of positives, negatives, tp, fp if tuned or shows_scores and no fit_isotonic and no lift_table or calibration_curve
  counted * @_rows as @_rows,
-- for each of expected, if_positive, if_negative if calibration_curve
  counted * positives_@ as positives_@, counted * negatives_@ as negatives_@, counted * tp_@ as tp_@,
  counted * fp_@ as fp_@,
-- if calibration_curve or fit_isotonic
  case when counted = 1 then top_score end as top_score,
  case when counted = 1 or score is null then next_score else top_score end as next_score,
-- for each of positives_flag, negatives_flag, tp_flag, fp_flag, positives_pass, negatives_pass, tp_pass, fp_pass if cost column
  counted * @_cost as @_cost,
-- for each of positives, negatives, tp, fp if value
  counted * @_value as @_value,
-- always
  n_positive, n_negative,
-- if calibration_curve and weights
  n_positive_cases, n_negative_cases,
-- if confidence and shows_scores and no cross_validated_threshold or calibration_curve and weights
  n_positive_squares, n_negative_squares,
-- if tuned or shows_scores and no fit_isotonic and no lift_table or calibration_curve
  n_positive_rows, n_negative_rows,
-- for each of expected, if_positive, if_negative if calibration_curve
  n_positive_@, n_negative_@,
-- for each of flag, pass if cost column
  n_positive_@_cost, n_negative_@_cost,
-- if value
  n_positive_value, n_negative_value,
-- always
  n_missing,
from `previous`
cross join (values (0), (1)) as copies (counted)
where (counted = 1 and score is not null or counted = 0 and place = 1)

=== others
as (select
  `keys` as other, own_place as other_place,
  count(*) over (partition by group_1) as others,
from `previous`
group by `keys`, own_place

=== outcomes
as (select
  *,
  case when score is not null then label end as outcome,
-- if metric_table
from sqlroc_snapped
-- if listed
from sqlroc_shared

=== outcomes of leaderboard
as not materialized (select
  *,
  case label when true then 1 when false then 0 end as outcome,
  dense_rank() over (partition by group_1 order by model asc nulls last) as model_place,
from `previous`

=== over_curve
as (select
  *,
  sum(positives * coalesce((1 - coalesce(tp / nullif(tp + fp, 0), 0)) / nullif(tp + fp, 0), 0)) over (partition by `keys`) as gain_in_all,
  sum(positives * coalesce(coalesce(tp / nullif(tp + fp, 0), 0) / nullif(tp + fp, 0), 0)) over (partition by `keys`) as loss_in_all,
  max(~gap_at~) over (partition by `keys`) as widest_gap,
  sum(negatives_squares) over (partition by `keys`) / nullif(n_negative, 0)
    - sum(positives_squares) over (partition by `keys`) / nullif(n_positive, 0) as extra_weight,
from `previous`

=== own_scores
as not materialized (select
  group_1,
-- if listed
  label, amount, cases, squares,
-- always
  a, b,
-- if model
  place_a, place_b,
-- if listed
  score_a, score_b,
-- always
  case when pair_side = 1 then score when score is not null then score_b end as score,
-- if model
  id, score_b,
-- for each of '', _rows if model
  positives@, negatives@,
-- if model
  n_missing, most_rows, is_unlike,
-- always
  pair_side,
from `previous`

=== p_values
as not materialized (select /* The normal tail, by a polynomial that is good to nine digits. */
  *,
-- if calibration_curve
  sqlroc_internal.two_sided_p(bin_z, t) as p_value,
-- if calibration_tests
  sqlroc_internal.two_sided_p(spiegelhalter_z, t) as spiegelhalter_p,
-- if no calibration_curve and no calibration_tests
  sqlroc_internal.two_sided_p(z, t) as p_value,
-- always
from `previous`

=== p_values of calibration_tests_2
as not materialized (select /* The normal tail, by a polynomial that is good to nine digits. */
  *,
  sqlroc_internal.two_sided_p(root, t) as normal_tail,
from `previous`

=== pair_cells
as (select
  `keys`, id,
-- for each of positives, negatives
  case when id is not null and count(case when pair_side = 1 then score end) > 0 and count(case when pair_side = 2 then score end) > 0
    then max(@) else 0 end as @,
-- always
  case when id is not null and count(case when pair_side = 1 then score end) > 0 and count(case when pair_side = 2 then score end) > 0
-- for each of positives_cases, negatives_cases, positives_squares, negatives_squares if compare_models
    then max(@) else 0 end as @,
  case when id is not null and count(case when pair_side = 1 then score end) > 0 and count(case when pair_side = 2 then score end) > 0
-- for each of positives, negatives
    then max(@_rows) else 0 end as @_rows,
  case when id is not null and count(case when pair_side = 1 then score end) > 0 and count(case when pair_side = 2 then score end) > 0
-- always
    then max(case when pair_side = 1 then score end) end as score,
  max(case when pair_side = 2 then score end) as score_b,
  case when id is not null and count(case when pair_side = 1 then score end) > 0 and count(case when pair_side = 2 then score end) > 0
-- if compare_models
    then 0 else case when sum(case when pair_side = 1 then n_missing + positives_cases + negatives_cases else 0 end) >=
    sum(case when pair_side = 2 then n_missing + positives_cases + negatives_cases else 0 end) then sum(case when pair_side = 1 then n_missing + positives_cases + negatives_cases else 0 end) when sum(case when pair_side = 1 then n_missing + positives_cases + negatives_cases else 0 end) <
    sum(case when pair_side = 2 then n_missing + positives_cases + negatives_cases else 0 end) then
    sum(case when pair_side = 2 then n_missing + positives_cases + negatives_cases else 0 end) end end as n_missing,
-- if roc_crossings
    then 0 else case when sum(case when pair_side = 1 then n_missing + positives + negatives else 0 end) >=
    sum(case when pair_side = 2 then n_missing + positives + negatives else 0 end) then sum(case when pair_side = 1 then n_missing + positives + negatives else 0 end) when sum(case when pair_side = 1 then n_missing + positives + negatives else 0 end) <
    sum(case when pair_side = 2 then n_missing + positives + negatives else 0 end) then
    sum(case when pair_side = 2 then n_missing + positives + negatives else 0 end) end end as n_missing,
-- always
  case when id is not null then case when sum(case when pair_side = 1 then positives_rows + negatives_rows else 0 end) >=
    sum(case when pair_side = 2 then positives_rows + negatives_rows else 0 end) then sum(case when pair_side = 1 then positives_rows + negatives_rows else 0 end) when sum(case when pair_side = 1 then positives_rows + negatives_rows else 0 end) <
    sum(case when pair_side = 2 then positives_rows + negatives_rows else 0 end) then
    sum(case when pair_side = 2 then positives_rows + negatives_rows else 0 end) end end as most_rows,
  case when id is not null and (min(case when score is not null then positives end) < max(case when score is not null then positives end)
    or min(case when score is not null then negatives end) < max(case when score is not null then negatives end)) then 1 else 0 end as is_unlike,
from `previous`
group by `keys`, id

=== paired
as (select
  *, threshold as given,
  case when ((`sign` * score) = threshold
    or (`sign` * score) = sqlroc_internal.as_single(threshold)
    or (score is null and threshold is null and tp + fp = 0)) then 1 end as is_match,
from sqlroc_curve
cross join sqlroc_thresholds

=== paired of compare_groups
as (select
  r.*,
  case when own_place < other_place then 1 else 2 end as pair_side,
-- if compare_groups
  case when own_place < other_place then side else other end as a,
  case when own_place < other_place then other else side end as b,
-- if takes_models
  case when own_place < other_place then model else other end as a,
  case when own_place < other_place then other else model end as b,
-- always
  case when own_place < other_place then own_place else other_place end as place_a,
  case when own_place < other_place then other_place else own_place end as place_b,
from sqlroc_numbered as r
join sqlroc_few_others as o on r.group_1 is not distinct from o.group_1
where coalesce(own_place, 0) <> coalesce(other_place, 0)

=== paired of classification_report
as (select
  *, `threshold` as given,
  case when ((`sign` * score) = `threshold`
    or (`sign` * score) = sqlroc_internal.as_single(`threshold`)
    or (score is null and `threshold` is null and tp + fp = 0)) then 1 end as is_match,
from `previous`

=== pairs
as not materialized (select
  *,
  case
-- for each score
    when a = # then struct_extract({a: cast(score_# as double), b: score_#}, if(typeof(score_#) = 'FLOAT', 'a', 'b'))
-- always
    end as score_a,
  case
-- for each score
    when b = # then struct_extract({a: cast(score_# as double), b: score_#}, if(typeof(score_#) = 'FLOAT', 'a', 'b'))
-- always
    end as score_b,
from `previous`
cross join sqlroc_input_pairs as pairs

=== parts
as (select
  `keys`,
-- if time
  period,
-- always
  is_reference, bin, turn,
  case when score is not null and (is_reference = 1 or turn <> 0) then own_to end as at_share,
-- for each of amount, cases, infinite
  sum(@) as @,
-- for each of reference, own
  max(n_@) as n_@,
-- always
  sum(amount * x) as total,
-- if threshold
  sum(flagged) as flagged,
-- always
  min(x) as x,
  max(case when score is not null then case when abs(own_to - reached) >= abs(own_from - above) then abs(own_to - reached) when abs(own_to - reached) < abs(own_from - above) then abs(own_from - above) end end) as gap,
  sum(case when score is null then 0 when reached >= own_to then -x * (own_to - own_from) when reached <= own_from then x * (own_to - own_from)
    else 2 * mass + x * (own_from + own_to - 2 * reached) end) as moved,
  sum(n_missing) as n_missing,
from `previous`
-- if no time
group by `keys`, is_reference, bin, turn, case when score is not null and (is_reference = 1 or turn <> 0) then own_to end
-- if time
group by `keys`, period, is_reference, bin, turn, case when score is not null and (is_reference = 1 or turn <> 0) then own_to end

=== per_bin
as (select
  `keys`,
  case when label is not null then score end as score,
  sum(case when score is not null and label then amount else 0 end) as positives,
  sum(case when score is not null and not label then amount else 0 end) as negatives,
-- for each of cases, squares if weights
  sum(case when score is not null and label then @ else 0 end) as positives_@,
  sum(case when score is not null and not label then @ else 0 end) as negatives_@,
-- for each of expected, if_positive, if_negative
  sum(case when score is not null and label then amount_@ else 0 end) as positives_@,
  sum(case when score is not null and not label then amount_@ else 0 end) as negatives_@,
-- always
  min(case when label is not null then lowest end) as lowest,
  max(case when label is not null then highest end) as highest,
-- if weights
  sum(case when score is null or label is null then cases else 0 end) as n_missing,
-- if no weights
  sum(case when score is null or label is null then amount else 0 end) as n_missing,
-- always
  min(fault) as fault,
from `previous`
group by `keys`, case when label is not null then score end

=== per_bin of calibration_summary
as (select
  `keys`,
  case when label is not null then score end as score,
-- for each of '', _expected
  sum(case when score is not null and label then amount@ else 0 end) as positives@,
  sum(case when score is not null and not label then amount@ else 0 end) as negatives@,
-- for each of brier, log_loss
  sum(case when score is not null and label then positives_@ else 0 end) as positives_@,
  sum(case when score is not null and not label then negatives_@ else 0 end) as negatives_@,
-- always
  sum(case when score is null or label is null then cases else 0 end) as n_missing, min(fault) as fault,
from `previous`
group by `keys`, case when label is not null then score end

=== per_case
as (select
  `keys`,
  case when label is not null then score end as score, id,
  sum(case when score is not null and label then amount else 0 end) as positives,
  sum(case when score is not null and not label then amount else 0 end) as negatives,
-- for each of cases, squares if compare_models
  sum(case when score is not null and label then @ else 0 end) as positives_@,
  sum(case when score is not null and not label then @ else 0 end) as negatives_@,
-- always
  cast(count(case when score is not null and label then 1 end) as double) as positives_rows,
  cast(count(case when score is not null and not label then 1 end) as double) as negatives_rows,
  sum(case when score is null or label is null then cases else 0 end) as n_missing,
from `previous`
group by `keys`, case when label is not null then score end, id

=== per_class
as (select
  `keys`, class_key,
-- if threshold
  case when class_key = '1' then tp when class_key = '0' then tn end as tp,
  case when class_key = '1' then fp when class_key = '0' then fn end as fp,
  case when class_key = '1' then fn when class_key = '0' then fp end as fn,
-- if threshold and no table
  case
    when class_key = '1' then coalesce(positive_name, 'positive')
    when class_key = '0' then coalesce(negative_name, 'negative')
    end as class_name,
-- if table
  case when class_key = '1' then 'positive' when class_key = '0' then 'negative' end as class_name,
-- if threshold
  n_missing,
-- if predicted
  min(class_name) as class_name,
  sum(case when side = 1 and actual_key = predicted_key then amount else 0 end) as tp,
  sum(case when side = 1 and actual_key <> predicted_key then amount else 0 end) as fn,
  sum(case when side = 2 and actual_key <> predicted_key then amount else 0 end) as fp, max(n_missing) as n_missing,
-- always
from `previous`
-- if threshold
cross join (values ('0'), ('1')) as classes (class_key)
where fp + fn + case when class_key = '1' then tp else tn end > 0
-- if predicted
group by `keys`, class_key

=== per_class of multiclass_auc
as not materialized (select
  *,
  case
-- for each score
    when model = # then struct_extract({a: cast(score_# as double), b: score_#}, if(typeof(score_#) = 'FLOAT', 'a', 'b'))
-- always
    end as score,
  true_class = model as is_class,
from `previous`
cross join sqlroc_input_models as classes

=== per_cluster
as (select
  `keys`, cluster,
  sum(positives * lost_pos) as lost_pos, sum(positives) as n_positive,
  sum(negatives * lost_neg) as lost_neg, sum(negatives) as n_negative,
-- if summary
  sum(positives * (tp / nullif(tp + fp, 0))) as precision_sum,
  max(~gap_at~) as ks,
-- always
  sum(n_missing) as n_missing,
from `previous`
group by `keys`, cluster

=== per_model
as not materialized (select
  *,
  case
-- for each score
    when model = # then struct_extract({a: cast(score_# as double), b: score_#}, if(typeof(score_#) = 'FLOAT', 'a', 'b'))
-- always
    end as score,
-- if threshold
  case
-- for each score if threshold
    when model = # then flagged_#
-- if threshold
    end as flagged,
-- always
from `previous`
cross join sqlroc_input_models as models

=== per_score
as (select
  `keys`,
-- if no roc_crossings or no id
  case when label is not null then score end as score,
-- if cluster and confidence
  cluster,
-- if no roc_crossings or no id
  sum(case when score is not null and label then amount else 0 end) as positives,
  sum(case when score is not null and not label then amount else 0 end) as negatives,
-- if confidence and no calibration_curve and no calibration_tests and no compare_models and no shows_scores or compare_groups or score_counts and weights or metric_table or calibration_curve and weights
  sum(case when score is not null and label then cases else 0 end) as positives_cases,
  sum(case when score is not null and not label then cases else 0 end) as negatives_cases,
-- if confidence and shows_scores and no cross_validated_threshold or confidence and no calibration_curve and no calibration_tests and no compare_models and no shows_scores or compare_groups or score_counts and weights or metric_table or calibration_curve and weights
  sum(case when score is not null and label then squares else 0 end) as positives_squares,
  sum(case when score is not null and not label then squares else 0 end) as negatives_squares,
-- if shows_scores and tuned and no confusion_matrix and no thresholds or shows_scores and no confusion_matrix and no decision_curve and no fit_isotonic and no lift_table and no score_counts and no thresholds or calibration_curve
  cast(count(case when score is not null and label then 1 end) as double) as positives_rows,
  cast(count(case when score is not null and not label then 1 end) as double) as negatives_rows,
-- if calibration_curve
  sum(case when score is not null and label then amount * p else 0 end) as positives_expected,
  sum(case when score is not null and not label then amount * p else 0 end) as negatives_expected,
  sum(case when score is not null and label then amount * p * (1 - p) * (1 - p) else 0 end) as positives_if_positive,
  sum(case when score is not null and not label then amount * p * (1 - p) * (1 - p) else 0 end) as negatives_if_positive,
  sum(case when score is not null and label then amount * p * p * (1 - p) else 0 end) as positives_if_negative,
  sum(case when score is not null and not label then amount * p * p * (1 - p) else 0 end) as negatives_if_negative,
-- if score_counts and no weights or calibration_tests or calibration_curve and no weights
  sum(case when score is null or label is null then amount else 0 end) as n_missing,
-- if cost column and shows_scores and no confusion_matrix and no thresholds
  sum(case when score is not null and label then amount * cost_tp else 0 end) as positives_flag_cost,
  sum(case when score is not null and not label then amount * cost_fp else 0 end) as negatives_flag_cost,
  sum(case when score is not null and label then amount * cost_fn else 0 end) as positives_pass_cost,
  sum(case when score is not null and not label then amount * cost_tn else 0 end) as negatives_pass_cost,
-- if thresholds or decision_curve
  sum(case when score is not null and label then rows_read else 0 end) as positives_rows,
  sum(case when score is not null and not label then rows_read else 0 end) as negatives_rows,
-- if confusion_matrix and cost column or cost column and thresholds
  sum(case when score is not null and label then cost_tp else 0 end) as positives_flag_cost,
  sum(case when score is not null and not label then cost_fp else 0 end) as negatives_flag_cost,
  sum(case when score is not null and label then cost_fn else 0 end) as positives_pass_cost,
  sum(case when score is not null and not label then cost_tn else 0 end) as negatives_pass_cost,
-- if value
  sum(case when score is not null and label then amount * worth else 0 end) as positives_value,
  sum(case when score is not null and not label then amount * worth else 0 end) as negatives_value,
-- if edges
  min(case when label is not null then lowest end) as lowest,
-- if tuned or shows_scores and no score_counts or no calibration_curve and no calibration_tests and no id and no score_counts or weights and no roc_crossings
  sum(case when score is null or label is null then cases else 0 end) as n_missing,
-- if value or decision_curve or calibration_curve or fit_platt or calibration_tests
  min(fault) as fault,
-- if id and roc_crossings
  score,
-- for each of positives, negatives if id and roc_crossings
  sum(case when score is not null then @ else 0 end) as @,
-- if id and roc_crossings
  sum(n_missing) as n_missing,
-- for each of most_rows, is_unlike if id
  max(@) as @,
-- always
from `previous`
-- if shows_scores or no cluster and no id or cluster and no confidence
group by `keys`, case when label is not null then score end
-- if cluster and confidence
group by `keys`, case when label is not null then score end, cluster
-- if id and roc_crossings
group by `keys`, score

=== per_score of multiclass_auc
as (select
  `keys`,
  case when is_class is not null then score end as score,
  sum(case when score is not null and is_class then amount else 0 end) as positives,
  sum(case when score is not null and not is_class then amount else 0 end) as negatives,
  cast(count(case when score is not null and is_class then 1 end) as double) as positives_rows,
  cast(count(case when score is not null and not is_class then 1 end) as double) as negatives_rows,
  0e0 as positives_balanced,
  sum(case when score is not null and not is_class then amount / nullif(class_size, 0) else 0 end) as negatives_balanced,
  sum(case when score is null or is_class is null then cases else 0 end) as n_missing,
from `previous`
group by `keys`, case when is_class is not null then score end

=== per_score of estimated_metrics
as (select
  `keys`, score,
  sum(case when score is not null then amount * p else 0 end) as positives,
  sum(case when score is not null then amount * (1 - p) else 0 end) as negatives,
  sum(case when score is null then cases else 0 end) as n_missing, min(fault) as fault,
from `previous`
group by `keys`, score

=== per_score of score_drift
as (select
  `keys`, score,
-- for each of positives, negatives
  sum(case when score is not null then amount else 0 end) as @,
-- for each of positives, negatives
  sum(case when score is not null then cases else 0 end) as @_cases,
-- for each of positives, negatives if threshold
  sum(case when score is not null then amount * is_flagged else 0 end) as @_flagged,
-- always
  sum(case when score is null then cases else 0 end) as n_missing,
from `previous`
group by `keys`, score

=== per_score of cross_validated_threshold_2
as (select
  `keys`,
  case when label is not null then score end as score,
  sum(case when score is not null and label then amount else 0 end) as positives,
  sum(case when score is not null and not label then amount else 0 end) as negatives,
-- if confidence
  sum(case when score is not null and label then squares else 0 end) as positives_squares,
  sum(case when score is not null and not label then squares else 0 end) as negatives_squares,
-- always
  sum(case when score is not null and label then rows_read else 0 end) as positives_rows,
  sum(case when score is not null and not label then rows_read else 0 end) as negatives_rows,
-- if cost column
  sum(case when score is not null and label then cost_tp else 0 end) as positives_flag_cost,
  sum(case when score is not null and not label then cost_fp else 0 end) as negatives_flag_cost,
  sum(case when score is not null and label then cost_fn else 0 end) as positives_pass_cost,
  sum(case when score is not null and not label then cost_tn else 0 end) as negatives_pass_cost,
-- always
  sum(case when score is null or label is null then cases else 0 end) as n_missing,
-- if fold
  min(fault) as fault,
-- always
from `previous`
group by `keys`, case when label is not null then score end

=== periods
as (select
  `keys`,
-- if time
  period,
-- for each of n_reference, reference_bins, reference_logs, reference_entropy, reference_cases, reference_missing, reference_total, reference_infinite
  max(@) as @,
-- if threshold
  max(reference_flagged) as reference_flagged,
-- always
  sum(case when is_reference = 0 and amount > 0 and n_reference > 0
    then (amount / n_own - case when reference_in_bin > 0 then reference_in_bin / n_reference else 0.5 / reference_cases end)
    * ln(amount / n_own / case when reference_in_bin > 0 then reference_in_bin / n_reference else 0.5 / reference_cases end) end) as psi_present,
  count(case when is_reference = 0 and amount > 0 and reference_in_bin > 0 then 1 end) as shared_bins,
  sum(case when is_reference = 0 and amount > 0 and reference_in_bin > 0 then reference_in_bin / n_reference else 0 end) as shared_share,
  sum(case when is_reference = 0 and amount > 0 and reference_in_bin > 0 then ln(reference_in_bin / n_reference) else 0 end) as shared_logs,
  sum(case when is_reference = 0 and amount > 0 and reference_in_bin > 0 then reference_in_bin / n_reference * ln(reference_in_bin / n_reference) else 0 end) as shared_entropy,
  max(case when is_reference = 0 then gap end) as ks,
-- for each of amount, cases, missing, total, infinite, moved
  sum(case when is_reference = 0 then @ else 0 end) as @,
-- if threshold
  sum(case when is_reference = 0 then flagged else 0 end) as flagged,
-- always
from `previous`
where (is_reference = 0 or has_current = 0)
-- if no time
group by `keys`
-- if time
group by `keys`, period

=== placed
as (select
  a.*,
-- for each of true_class, class_size
  b.@ as @,
-- always
from sqlroc_rows as a
join sqlroc_named as b on a.group_1 is not distinct from b.group_1 and a.label is not distinct from b.label

=== pooled
as (select
-- if per
  group_1,
-- if no per
  `keys`,
-- always
  k, sum(share * positives) as caught,
  sum(share * negatives) as false_alarms,
-- for each of positives, negatives
  sum(@) as all_@,
-- always
  sum(case when score is null then n_missing else 0 end) as n_missing,
-- if value
  sum(share * positives_value) as value_caught, sum(positives_value) as all_value,
-- always
from `previous`
-- if per
group by group_1, k
-- if no per
group by `keys`, k

=== pooled of cross_validated_threshold
as not materialized (select
  *,
-- for each of fold, cut
  case when is_pooled = 0 then @ end as own_@,
-- always
  coalesce(case when is_pooled = 0 then is_met else all_are_met end, 0) as is_feasible,
from `previous`
cross join (values (0), (1)) as copies (is_pooled)

=== powers
as (select
  *,
  cast(term - 1 as double) + cast(mod(freedom, 2) as double) / 2 as exponent,
from `previous`

=== precision_slopes
as (select
  *,
-- if no sorting
  sum(positives * coalesce((1 - coalesce(tp / nullif(tp + fp, 0), 0)) / nullif(tp + fp, 0), 0)) over (partition by `keys` order by score desc nulls last rows unbounded preceding) as gain_above,
  sum(positives * coalesce(coalesce(tp / nullif(tp + fp, 0), 0) / nullif(tp + fp, 0), 0)) over (partition by `keys` order by score desc nulls last rows unbounded preceding) as loss_above,
-- if sorting
  sum(positives * coalesce((1 - coalesce(tp / nullif(tp + fp, 0), 0)) / nullif(tp + fp, 0), 0)) over (rows unbounded preceding) as gain_above,
  sum(positives * coalesce(coalesce(tp / nullif(tp + fp, 0), 0) / nullif(tp + fp, 0), 0)) over (rows unbounded preceding) as loss_above,
-- always
from `previous`

=== proportions
as not materialized (select
  *,
-- if no table
  coalesce(sqlroc_internal.side_weight(tp_squares, tp, n_positive_squares / nullif(n_positive, 0)),
    (n_positive_squares + n_negative_squares) / nullif((n_positive + n_negative), 0), 0) as precision_hit_weight,
  coalesce(sqlroc_internal.side_weight(fp_squares, fp, n_negative_squares / nullif(n_negative, 0)),
    (n_positive_squares + n_negative_squares) / nullif((n_positive + n_negative), 0), 0) as precision_miss_weight,
  coalesce(sqlroc_internal.side_weight(tp_squares, tp, n_positive_squares / nullif(n_positive, 0)),
    (n_positive_squares + n_negative_squares) / nullif((n_positive + n_negative), 0), 0) as recall_hit_weight,
  coalesce(sqlroc_internal.side_weight(tp_squares - 2 * tp_squares + n_positive_squares, fn, n_positive_squares / nullif(n_positive, 0)),
    (n_positive_squares + n_negative_squares) / nullif((n_positive + n_negative), 0), 0) as recall_miss_weight,
  coalesce(sqlroc_internal.side_weight(fp_squares - 2 * fp_squares + n_negative_squares, tn, n_negative_squares / nullif(n_negative, 0)),
-- for each of hit, miss if no table
    (n_positive_squares + n_negative_squares) / nullif((n_positive + n_negative), 0), 0) as specificity_@_weight,
  coalesce(sqlroc_internal.side_weight(fp_squares, fp, n_negative_squares / nullif(n_negative, 0)),
-- for each of hit, miss if no table
    (n_positive_squares + n_negative_squares) / nullif((n_positive + n_negative), 0), 0) as fpr_@_weight,
  coalesce(sqlroc_internal.side_weight(fp_squares - 2 * fp_squares + n_negative_squares, tn, n_negative_squares / nullif(n_negative, 0)),
-- if no table
    (n_positive_squares + n_negative_squares) / nullif((n_positive + n_negative), 0), 0) as npv_hit_weight,
  coalesce(sqlroc_internal.side_weight(tp_squares - 2 * tp_squares + n_positive_squares, fn, n_positive_squares / nullif(n_positive, 0)),
    (n_positive_squares + n_negative_squares) / nullif((n_positive + n_negative), 0), 0) as npv_miss_weight,
-- always
  (tp + tn) as accuracy_hits, (fp + fn) as accuracy_misses,
-- if no table
  coalesce(sqlroc_internal.side_weight(tp_squares + fp_squares - 2 * fp_squares + n_negative_squares, (tp + tn), (n_positive_squares + n_negative_squares) / nullif((n_positive + n_negative), 0)), 0) as accuracy_hit_weight,
  coalesce(sqlroc_internal.side_weight(tp_squares - 2 * tp_squares + n_positive_squares + fp_squares, (fp + fn), (n_positive_squares + n_negative_squares) / nullif((n_positive + n_negative), 0)), 0) as accuracy_miss_weight,
-- always
  (tp + fp) as flagged_rate_hits, (tn + fn) as flagged_rate_misses,
-- if no table
  coalesce(sqlroc_internal.side_weight(tp_squares + fp_squares, (tp + fp), (n_positive_squares + n_negative_squares) / nullif((n_positive + n_negative), 0)), 0) as flagged_rate_hit_weight,
  coalesce(sqlroc_internal.side_weight(tp_squares
    - 2 * tp_squares
    + n_positive_squares
    + fp_squares
    - 2 * fp_squares
    + n_negative_squares, (tn + fn), (n_positive_squares + n_negative_squares) / nullif((n_positive + n_negative), 0)), 0) as flagged_rate_miss_weight,
-- always
from `previous`

=== proportions of metric_table
as not materialized (select
  *,
  case
    when metric in ('precision', 'recall', 'sensitivity') then flag_pos
    when metric in ('specificity', 'npv') then abs(n_negative - flag_neg)
    when metric = 'fpr' then flag_neg
    when metric = 'accuracy' then (flag_pos + abs(n_negative - flag_neg))
    when metric = 'flagged_rate' then (flag_pos + flag_neg)
    end as share_hits,
  case
    when metric in ('precision', 'specificity') then flag_neg
    when metric in ('recall', 'sensitivity', 'npv') then abs(n_positive - flag_pos)
    when metric = 'fpr' then abs(n_negative - flag_neg)
    when metric = 'accuracy' then (flag_neg + abs(n_positive - flag_pos))
    when metric = 'flagged_rate' then (abs(n_negative - flag_neg) + abs(n_positive - flag_pos))
    end as share_misses,
  case
    when metric in ('precision', 'recall', 'sensitivity') then coalesce(sqlroc_internal.side_weight(flag_pos_x_flag_pos, flag_pos, pos_x_pos / nullif(n_positive, 0)),
    (pos_x_pos + neg_x_neg) / nullif((n_positive + n_negative), 0), 0)
    when metric in ('specificity', 'npv') then coalesce(sqlroc_internal.side_weight(flag_neg_x_flag_neg - 2 * flag_neg_x_neg + neg_x_neg, abs(n_negative - flag_neg), neg_x_neg / nullif(n_negative, 0)),
    (pos_x_pos + neg_x_neg) / nullif((n_positive + n_negative), 0), 0)
    when metric = 'fpr' then coalesce(sqlroc_internal.side_weight(flag_neg_x_flag_neg, flag_neg, neg_x_neg / nullif(n_negative, 0)),
    (pos_x_pos + neg_x_neg) / nullif((n_positive + n_negative), 0), 0)
    when metric = 'accuracy' then coalesce(sqlroc_internal.side_weight(flag_pos_x_flag_pos + flag_neg_x_flag_neg - 2 * flag_neg_x_neg + neg_x_neg, (flag_pos + abs(n_negative - flag_neg)), (pos_x_pos + neg_x_neg) / nullif((n_positive + n_negative), 0)), 0)
    when metric = 'flagged_rate' then coalesce(sqlroc_internal.side_weight(flag_pos_x_flag_pos + flag_neg_x_flag_neg, (flag_pos + flag_neg), (pos_x_pos + neg_x_neg) / nullif((n_positive + n_negative), 0)), 0)
    end as share_hit_weight,
  case
    when metric in ('precision', 'specificity') then coalesce(sqlroc_internal.side_weight(flag_neg_x_flag_neg, flag_neg, neg_x_neg / nullif(n_negative, 0)),
    (pos_x_pos + neg_x_neg) / nullif((n_positive + n_negative), 0), 0)
    when metric in ('recall', 'sensitivity', 'npv') then coalesce(sqlroc_internal.side_weight(flag_pos_x_flag_pos - 2 * flag_pos_x_pos + pos_x_pos, abs(n_positive - flag_pos), pos_x_pos / nullif(n_positive, 0)),
    (pos_x_pos + neg_x_neg) / nullif((n_positive + n_negative), 0), 0)
    when metric = 'fpr' then coalesce(sqlroc_internal.side_weight(flag_neg_x_flag_neg - 2 * flag_neg_x_neg + neg_x_neg, abs(n_negative - flag_neg), neg_x_neg / nullif(n_negative, 0)),
    (pos_x_pos + neg_x_neg) / nullif((n_positive + n_negative), 0), 0)
    when metric = 'accuracy' then coalesce(sqlroc_internal.side_weight(flag_pos_x_flag_pos - 2 * flag_pos_x_pos + pos_x_pos + flag_neg_x_flag_neg, (flag_neg + abs(n_positive - flag_pos)), (pos_x_pos + neg_x_neg) / nullif((n_positive + n_negative), 0)), 0)
    when metric = 'flagged_rate' then coalesce(sqlroc_internal.side_weight(flag_pos_x_flag_pos
    - 2 * flag_pos_x_pos
    + pos_x_pos
    + flag_neg_x_flag_neg
    - 2 * flag_neg_x_neg
    + neg_x_neg, (abs(n_negative - flag_neg) + abs(n_positive - flag_pos)), (pos_x_pos + neg_x_neg) / nullif((n_positive + n_negative), 0)), 0)
    end as share_miss_weight,
from `previous`

=== proportions of calibration_curve
as not materialized (select
  *,
  bin_weight * weight_ratio as rate_miss_weight,
from `previous`

=== pruned
as (select
  `keys`, score, next_score, tp, fp, n_positive, n_negative,
  fp - lag(fp) ~over_3~ as run_in,
  lead(fp) ~over_3~ - fp as run_out,
  tp - lag(tp) ~over_3~ as rise_in,
  lead(tp) ~over_3~ - tp as rise_out,
from `previous`
where (coalesce(rise_in * run_out > run_in * rise_out or (run_in + rise_in = 0 and run_out + rise_out > 0), true))

=== pruned of fit_isotonic
as (select
  `keys`, score, next_score, tp, fp, n_positive, n_negative,
  fp - lag(fp) ~over_3~ as run_in,
  lead(fp) ~over_3~ - fp as run_out,
  tp - lag(tp) ~over_3~ as rise_in,
  lead(tp) ~over_3~ - tp as rise_out,
from `previous`

=== pruned of fit_isotonic_6
as (select
  `keys`, score, next_score, tp, fp, n_positive, n_negative,
from `previous`
where (coalesce(rise_in * run_out > run_in * rise_out or (run_in + rise_in = 0 and run_out + rise_out > 0), true))

=== ranked
as (select
  *,
  sum(positives) ~over_4~ as tp,
  sum(negatives) ~over_4~ as fp,
-- for each of positives, negatives
  sum(@) ~over_5~ as tied_@,
-- always
  sum(positives) over (partition by `keys`) as n_positive,
  sum(negatives) over (partition by `keys`) as n_negative,
-- if cluster
from `previous`
-- if calibration_tests
from sqlroc_cells

=== ranked of compare_models
as (select
-- if listed
  r.*,
-- for each of a, b if listed
  of_@.tp as tp_@, of_@.fp as fp_@, of_@.positives as tied_positives_@, of_@.negatives as tied_negatives_@,
-- for each of positive, negative if listed
  of_a.n_@ as n_@,
-- if listed
from `previous` as r
left join sqlroc_curve as of_a
    on r.group_1 is not distinct from of_a.group_1
    and r.a is not distinct from of_a.a
    and r.b is not distinct from of_a.b
    and of_a.score = r.score
left join sqlroc_curve_2 as of_b
    on r.group_1 is not distinct from of_b.group_1
    and r.a is not distinct from of_b.a
    and r.b is not distinct from of_b.b
    and of_b.score = r.score_b
-- if model
  *,
  sum(positives) ~over_4~ as tp_a,
  sum(negatives) ~over_4~ as fp_a,
  sum(positives) over (partition by `keys` order by score_b desc range unbounded preceding) as tp_b,
  sum(negatives) over (partition by `keys` order by score_b desc range unbounded preceding) as fp_b,
-- for each of positives, negatives if model
  sum(@) ~over_5~ as tied_@_a,
-- for each of positives, negatives if model
  sum(@) over (partition by `keys` order by score_b desc range current row) as tied_@_b,
-- if model
  sum(positives) over (partition by `keys`) as n_positive,
  sum(negatives) over (partition by `keys`) as n_negative,
from `previous`

=== ranked of score_drift
as (select
  *,
  sum(negatives) ~over_4~ as reference_reached,
  sum(negatives * x) ~over_4~ as reference_mass,
  sum(negatives) ~over_5~ as reference_tied,
  sum(negatives) over (partition by `keys`) as n_reference,
from `previous`

=== ratio_margins
as not materialized (select
  *,
  z * sqrt(case when lr_pos_spread > 1e-12 * (lr_pos_scale) then lr_pos_spread when lr_pos_spread is not null then 0 end) as lr_positive_margin,
  z * sqrt(case when lr_neg_spread > 1e-12 * (lr_neg_scale) then lr_neg_spread when lr_neg_spread is not null then 0 end) as lr_negative_margin,
from `previous`

=== ratios
as (select
  *,
  case when lr_positive_margin < 300
    then tp / nullif(n_positive, 0) / nullif(fp / nullif(n_negative, 0), 0) / exp(lr_positive_margin) end as lr_positive_low,
  case when lr_positive_margin < 300
    then tp / nullif(n_positive, 0) / nullif(fp / nullif(n_negative, 0), 0) * exp(lr_positive_margin) end as lr_positive_high,
  case when lr_negative_margin < 300
    then fn / nullif(n_positive, 0) / nullif(tn / nullif(n_negative, 0), 0) / exp(lr_negative_margin) end as lr_negative_low,
  case when lr_negative_margin < 300
    then fn / nullif(n_positive, 0) / nullif(tn / nullif(n_negative, 0), 0) * exp(lr_negative_margin) end as lr_negative_high,
from `previous`

=== ratios of best_threshold
as (select
  *,
  tp / nullif(n_positive, 0) / nullif(fp / nullif(n_negative, 0), 0)
    / exp(sqrt(power(ln(case when recall_low > 0 then recall_low / nullif(tp / nullif(n_positive, 0), 0) end), 2)
    + power(ln(case when fpr_high > 0 then fpr_high / nullif(fp / nullif(n_negative, 0), 0) end), 2))) as lr_positive_low,
  tp / nullif(n_positive, 0) / nullif(fp / nullif(n_negative, 0), 0)
    * exp(sqrt(power(ln(case when recall_high > 0 then recall_high / nullif(tp / nullif(n_positive, 0), 0) end), 2)
    + power(ln(case when fpr_low > 0 then fpr_low / nullif(fp / nullif(n_negative, 0), 0) end), 2))) as lr_positive_high,
  fn / nullif(n_positive, 0) / nullif(tn / nullif(n_negative, 0), 0)
    / exp(sqrt(power(ln(case when (1 - recall_high) > 0 then ((1 - recall_high)) / nullif(fn / nullif(n_positive, 0), 0) end), 2)
    + power(ln(case when specificity_high > 0 then specificity_high / nullif(tn / nullif(n_negative, 0), 0) end), 2))) as lr_negative_low,
  fn / nullif(n_positive, 0) / nullif(tn / nullif(n_negative, 0), 0)
    * exp(sqrt(power(ln(case when (1 - recall_low) > 0 then ((1 - recall_low)) / nullif(fn / nullif(n_positive, 0), 0) end), 2)
    + power(ln(case when specificity_low > 0 then specificity_low / nullif(tn / nullif(n_negative, 0), 0) end), 2))) as lr_negative_high,
from `previous`

=== reach
as not materialized (select
  *,
-- if metric_table
  case
    when metric in ('auc', 'average_precision', 'ks', 'balanced_accuracy', 'f1', 'f_beta', 'brier') then sqrt(nullif(variance + doubt / 2, 0)) / nullif(value * (1 - value), 0)
    when metric in ('gini', 'mcc', 'kappa', 'youden_j') then 2 * sqrt(nullif(variance + doubt / 2, 0)) / nullif((value + 1) * (1 - value), 0)
    when metric in ('precision', 'recall', 'sensitivity', 'specificity', 'fpr', 'npv', 'accuracy', 'flagged_rate') then 0
    when metric in ('lr_positive', 'lr_negative', 'expected_cost', 'log_loss') then sqrt(nullif(variance + doubt / 2, 0)) / nullif(value, 0)
    end as reach,
-- if no metric_table
  sqrt(nullif(variance, 0)) / nullif(value * (1 - value), 0) as reach,
-- always
from `previous`

=== read_once
as materialized (select
  *,
from `previous`

=== report
as (select
  `keys`, kind, row_key, min(class_name) as class_name, sum(tp + fn) as support,
  case
    when kind = 1 then max(tp / nullif(tp + fp, 0))
    when kind = 2 then sum(tp) / nullif(sum(tp + fn), 0)
    when kind = 3 then avg(coalesce(tp / nullif(tp + fp, 0), 0))
    when kind = 4 then (sum((tp + fn) * coalesce(tp / nullif(tp + fp, 0), 0))) / nullif(sum(tp + fn), 0)
    end as mean_precision,
  case
    when kind = 1 then max(tp / nullif(tp + fn, 0))
    when kind = 2 then sum(tp) / nullif(sum(tp + fn), 0)
    when kind = 3 then avg(coalesce(tp / nullif(tp + fn, 0), 0))
    when kind = 4 then (sum((tp + fn) * coalesce(tp / nullif(tp + fn, 0), 0))) / nullif(sum(tp + fn), 0)
    end as mean_recall,
  case
    when kind = 1 then max(2 * tp / nullif((tp + fn) + (tp + fp), 0))
    when kind = 2 then sum(tp) / nullif(sum(tp + fn), 0)
    when kind = 3 then avg(coalesce(2 * tp / nullif((tp + fn) + (tp + fp), 0), 0))
    when kind = 4 then (sum((tp + fn) * coalesce(2 * tp / nullif((tp + fn) + (tp + fp), 0), 0))) / nullif(sum(tp + fn), 0)
    end as mean_f1,
  max(n_missing) as n_missing,
from `previous`
group by `keys`, kind, row_key

=== report of multiclass_auc
as (select
  group_1, kind, row_key,
  case
    when kind in (1, 2) then avg(auc)
    when kind = 3 then (sum(n_positive * auc)) / nullif(sum(n_positive), 0)
    when kind = 4 then avg(auc_balanced)
    end as mean_auc,
  sum(n_positive) as support, max(n_missing) as n_missing,
from `previous`
group by group_1, kind, row_key

=== restated
as (select
  *,
  case when `prevalence` is null then 1 else `prevalence` * (n_positive + n_negative) / nullif(n_positive, 0) end as positive_factor,
  case when `prevalence` is null then 1 else (1 - `prevalence`) * (n_positive + n_negative) / nullif(n_negative, 0) end as negative_factor,
from `previous`

=== result
as (select
  `keys`,
-- if cross_validated_threshold
  own_fold as fold, is_pooled = 1 as pooled,
-- if cross_validated_threshold and no tuned or best_threshold and no tuned
  'youden_j' as metric,
-- if cross_validated_threshold and tuned and no cost column or best_threshold and tuned and no cost column
  ~metric~ as metric,
-- if cost column and cross_validated_threshold or best_threshold and cost column
  ~metric_2~ as metric,
-- if cross_validated_threshold
  is_feasible = 1 as feasible, (`sign` * own_cut) as threshold,
-- if best_threshold
  n_tied > 0 as feasible, cast(n_tied as bigint) as n_tied,
-- if threshold_metrics and no thresholds or best_threshold
  (`sign` * score) as threshold,
-- if unlabelled
  n_positive, n_negative,
-- if predicted
  actual, predicted, cases::`COUNT` as cases,
-- if threshold and unlabelled or predicted
  n_missing::`CASES` as n_missing,
-- if threshold and unlabelled
  n_positive / nullif(n_positive + n_negative, 0) as prevalence,
  (abs(n_positive * n_negative - pairs_lost)) / nullif(n_positive * n_negative, 0) as auc,
  precision_sum / nullif(n_positive, 0) as average_precision,
-- if threshold or thresholds
  threshold,
-- for each of tp, fp, tn, fn if shows_scores and no predicted
  @::`COUNT` as @,
-- if threshold and unlabelled
  tp, fp, tn, fn,
-- for each of precision, recall, sensitivity, specificity, fpr, npv, accuracy, balanced_accuracy, f1, mcc, kappa, youden_j, lr_positive, lr_negative, flagged_rate if shows_scores and no predicted and no tuned or threshold and unlabelled
  sqlroc.@(tp, fp, tn, fn) as @,
-- if shows_scores and no predicted and no tuned
  null as f_beta,
-- for each of precision, recall, sensitivity, specificity, fpr, npv, accuracy, balanced_accuracy, f1, mcc, kappa, youden_j, lr_positive, lr_negative, flagged_rate if tuned
  sqlroc.@((tp * positive_factor), (fp * negative_factor), (tn * negative_factor), (fn * positive_factor)) as @,
-- if tuned
  sqlroc.f_beta((tp * positive_factor), (fp * negative_factor), (tn * negative_factor), (fn * positive_factor), `beta`) as f_beta,
-- for each of precision, recall, sensitivity, specificity, fpr, npv, accuracy, flagged_rate, lr_positive, lr_negative if shows_scores and no confidence and no predicted
  null as @_low, null as @_high,
-- if confidence and no tuned
  precision_low, precision_high,
-- for each of low, high if confidence and tuned
  case when `prevalence` is null then precision_@ else `prevalence` / nullif(1 - `prevalence`, 0) * lr_positive_@
    / (1 + `prevalence` / nullif(1 - `prevalence`, 0) * lr_positive_@) end as precision_@,
-- if confidence
  recall_low, recall_high,
-- for each of low, high if confidence
  recall_@ as sensitivity_@,
-- for each of specificity, fpr if confidence
  @_low, @_high,
-- for each of npv, accuracy, flagged_rate if confidence and no tuned
  @_low, @_high,
-- if confidence and tuned
  case when `prevalence` is null then npv_low else 1 / (1 + `prevalence` / nullif(1 - `prevalence`, 0) * lr_negative_high) end as npv_low,
  case when `prevalence` is null then npv_high else 1 / (1 + `prevalence` / nullif(1 - `prevalence`, 0) * lr_negative_low) end as npv_high,
-- for each of accuracy, flagged_rate if confidence and tuned
  case when `prevalence` is null then @_low else cast(null as double) end as @_low,
  case when `prevalence` is null then @_high else cast(null as double) end as @_high,
-- for each of positive, negative if confidence
  lr_@_low, lr_@_high,
-- if shows_scores and no predicted and no tuned
  null as total_cost, null as expected_cost,
-- if tuned and no cost column
  ~total_cost~ as total_cost,
  (~total_cost~) / nullif(n_positive + n_negative, 0) as expected_cost,
-- if cost column
  ~total_cost_2~ as total_cost,
  (~total_cost_2~) / nullif(n_positive + n_negative, 0) as expected_cost,
-- if shows_scores and no predicted and no threshold_metrics or unlabelled and no threshold
  n_missing::`CASES` as n_missing,
-- if unlabelled and no threshold
  n_positive / nullif(n_positive + n_negative, 0) as prevalence,
  (abs(n_positive * n_negative - pairs_lost)) / nullif(n_positive * n_negative, 0) as auc,
  precision_sum / nullif(n_positive, 0) as average_precision,
-- for each of threshold, tp, fp, tn, fn, precision, recall, sensitivity, specificity, fpr, npv, accuracy, balanced_accuracy, f1, mcc, kappa, youden_j, lr_positive, lr_negative, flagged_rate if unlabelled and no threshold
  null as @,
-- always
from `previous` as r
-- if unlabelled
where case
    when fault = 1
    then error('sqlroc: estimated_metrics needs probabilities of the positive class, so direction cannot be ''lower''.')
    when fault = 2
    then error('sqlroc: score `name score` has values outside 0 to 1. Make it a probability with fit_isotonic or fit_platt, and calibrate.')
    else true end
-- if threshold or best_threshold or unlabelled
order by r.group_1 asc nulls last
-- if threshold_metrics and no sorting or cost column and threshold_metrics or points or thresholds
order by r.group_1 asc nulls last, r.score desc nulls first
-- if fold
where case when fault = 1 then error('sqlroc: fold `name fold` is NULL in some rows.') else true end
-- if cross_validated_threshold
order by r.group_1 asc nulls last, r.is_pooled asc, r.own_fold asc
-- if predicted
order by r.group_1 asc nulls last, case when substr(r.actual_key, 1, 1) between '0' and '9' then length(r.actual_key) else 1000 end asc, r.actual_key asc, case when substr(r.predicted_key, 1, 1) between '0' and '9' then length(r.predicted_key) else 1000 end asc, r.predicted_key asc

=== result of metric_table
as (select
  `keys`,
-- if metric_table
  metric, value, low, high,
  case when low is not null then case
    when metric in ('auc', 'gini') then 'DeLong'
    when metric in ('average_precision', 'ks', 'balanced_accuracy', 'f1', 'mcc', 'kappa', 'youden_j', 'lr_positive', 'lr_negative', 'f_beta', 'expected_cost', 'brier', 'log_loss') then 'delta'
    when metric in ('precision', 'recall', 'sensitivity', 'specificity', 'fpr', 'npv', 'accuracy', 'flagged_rate') then 'Wilson'
    end
    when value is null then 'none: the metric is undefined'
    when variance is null then 'none: too few cases'
    else 'none: no spread among the cases' end as method,
-- for each of positive, negative if no fit_platt
  n_@::`COUNT` as n_@,
-- if fit_platt
  case when converged = 1 then a - b * centre end as intercept,
  case when converged = 1 then b end as slope, converged = 1 as converged,
-- always
  n_missing::`CASES` as n_missing,
-- if partial_auc
  area as partial_auc,
  case when area >= chance * (1 - 1e-12)
-- if calibration_summary
  errors / nullif(n_positive + n_negative, 0) as brier,
  surprise / nullif(n_positive + n_negative, 0) as log_loss,
  gaps / nullif(n_positive + n_negative, 0) as ece,
-- if min_sensitivity
    then (1 + (area - chance) / ((1 - `min_sensitivity`) - chance)) / 2 end as partial_auc_standardized,
-- if min_specificity
    then (1 + (area - chance) / ((1 - `min_specificity`) - chance)) / 2 end as partial_auc_standardized,
-- always
from `previous` as r
-- if no metric_table and no partial_auc
where case
    when fault = 1
-- if calibration_summary
    then error('sqlroc: calibration_summary needs probabilities of the positive class, so direction cannot be ''lower''.')
    when fault = 2
    then error('sqlroc: score `name score` has values outside 0 to 1. Make it a probability with fit_isotonic or fit_platt, and calibrate.')
-- if fit_platt
    then error('sqlroc: score `name score` has infinite values, which fit_platt cannot use. Try fit_isotonic.')
-- if no metric_table and no partial_auc
    else true end
-- if no metric_table
order by r.group_1 asc nulls last
-- if metric_table
order by r.group_1 asc nulls last, r.place asc

=== result of cost_curve
as (select
  `keys`,
-- if no decision_curve and no thresholds
  (`sign` * score) as threshold,
-- if thresholds or decision_curve
  threshold,
-- for each of tp, fp, tn, fn
  @::`COUNT` as @,
-- for each of precision, recall if pr_curve
  sqlroc.@(tp, fp, tn, fn) as @,
-- if decision_curve
  (tp - fp * odds) / nullif(n_positive + n_negative, 0) as net_benefit,
  (n_positive - n_negative * odds) / nullif(n_positive + n_negative, 0) as net_benefit_treat_all,
  0 / nullif(n_positive + n_negative, 0) as net_benefit_treat_none,
  (tn - fn / nullif(odds, 0)) / nullif(n_positive + n_negative, 0) as net_intervention_avoided,
-- for each of sensitivity, specificity, fpr if roc_curve
  sqlroc.@(tp, fp, tn, fn) as @,
-- if tuned and no cost column
  ~total_cost~ as total_cost,
  (~total_cost~) / nullif(n_positive + n_negative, 0) as expected_cost,
-- if cost column
  ~total_cost_2~ as total_cost,
  (~total_cost_2~) / nullif(n_positive + n_negative, 0) as expected_cost,
-- always
from `previous` as r
-- if no decision_curve and no sorting or points or thresholds and no decision_curve or cost column
order by r.group_1 asc nulls last, r.score desc nulls first
-- if decision_curve
order by r.group_1 asc nulls last, r.threshold asc

=== result of roc_auc
as (select
  `keys`,
-- for each of positive, negative
  n_@::`COUNT` as n_@,
-- always
  n_missing::`CASES` as n_missing,
-- if confidence
  value as auc, sqrt(variance) as auc_se,
  case
    when `text interval` = 'logit' then value / (value + (1 - value) * stretch_low)
    when `text interval` = 'wald' then case when value - z * sqrt(nullif(variance, 0)) < 0 then 0 else value - z * sqrt(nullif(variance, 0)) end
    end as auc_low,
  case
    when `text interval` = 'logit' then value / (value + (1 - value) / stretch_high)
    when `text interval` = 'wald' then case when value + z * sqrt(nullif(variance, 0)) > 1 then 1 else value + z * sqrt(nullif(variance, 0)) end
    end as auc_high,
-- if no confidence
  (abs(n_positive * n_negative - pairs_lost)) / nullif(n_positive * n_negative, 0) as auc,
-- for each of se, low, high if no confidence
  null as auc_@,
-- if summary
  n_positive / nullif(n_positive + n_negative, 0) as prevalence,
-- if summary and no confidence
  2 * (abs(n_positive * n_negative - pairs_lost)) / nullif(n_positive * n_negative, 0) - 1 as gini,
-- if confidence and summary
  2 * value - 1 as gini,
-- if summary
  precision_sum / nullif(n_positive, 0) as average_precision, ks,
-- always
from `previous` as r
order by r.group_1 asc nulls last

=== result of compare_groups
as (select
  `keys`,
-- if model
  r.a as model_a, r.b as model_b,
-- if compare_groups
  a as group_a, b as group_b,
-- for each of a, b if listed
  (`list score`)[r.@] as model_@,
-- always
  value_a as auc_a, value_b as auc_b, difference,
  difference - critical_z * sqrt(nullif(difference_variance, 0)) as difference_low,
  difference + critical_z * sqrt(nullif(difference_variance, 0)) as difference_high, z, p_value,
  case when p_value is not null then case when holm > 1 then 1 else holm end end as p_holm,
  n_missing::`CASES` as n_missing,
from `previous` as r
-- if model
where case
    when most_rows > 1 then error('sqlroc: id `name id` occurs more than once for one model.')
    when is_unlike = 1 then error('sqlroc: the rows of one id `name id` differ in label, count, weight or cluster.')
    else true end
-- if no listed
order by r.group_1 asc nulls last, r.place_a asc nulls last, r.place_b asc nulls last
-- if listed
order by r.group_1 asc nulls last, r.a asc nulls last, r.b asc nulls last

=== result of calibrate
as (select
  sqlroc_new.* exclude (sqlroc_row),
  case
    when ~number_or_null~ is null or sqlroc_found is null then null
-- if method = platt
    when abs(sqlroc_intercept + sqlroc_slope * ~number_or_null~) > 700 then case when (sqlroc_intercept + sqlroc_slope * ~number_or_null~) > 0 then 1 else 0 end
    else 1 / (1 + exp(-(sqlroc_intercept + sqlroc_slope * ~number_or_null~)))
-- if method = isotonic
    when ~number_or_null~ <= sqlroc_high or sqlroc_next_low is null or abs(sqlroc_next_low) > 1e300 then sqlroc_level
    when abs(sqlroc_high) > 1e300 then sqlroc_next_level
    else sqlroc_level + (sqlroc_next_level - sqlroc_level) * (~number_or_null~ - sqlroc_high) / (sqlroc_next_low - sqlroc_high)
-- always
    end as calibrated,
from `previous`
-- if method = isotonic
cross join (select
    list(sqlroc_from order by sqlroc_block asc) as sqlroc_starts,
    [1 << power for power in range(cast(floor(log2(count(*) + 1)) as bigint), -1, -1)] as sqlroc_steps
    from sqlroc_map
    ) as sqlroc_search
-- if group_by and method = isotonic
    left join (select sqlroc_key_1 as sqlroc_span_1, min(sqlroc_block) as sqlroc_first, max(sqlroc_block) as sqlroc_last
    from sqlroc_map
    group by all
    ) as sqlroc_spans
    on row(`key group_by`) is not distinct from row(sqlroc_span_1)
-- if method = isotonic
    left join sqlroc_map
    on sqlroc_block = list_reduce(sqlroc_steps, lambda sqlroc_at, sqlroc_step: sqlroc_at + if(
-- if group_by and method = isotonic
    sqlroc_at + sqlroc_step <= sqlroc_last and sqlroc_starts[sqlroc_at + sqlroc_step] <= ~number_or_null~, sqlroc_step, 0), sqlroc_first)
-- if method = isotonic and no group_by
    sqlroc_starts[sqlroc_at + sqlroc_step] <= ~number_or_null~, sqlroc_step, 0), cast(1 as bigint))
-- if method = platt and no group_by
left join sqlroc_map on 1 = 1
-- if group_by and method = platt
left join sqlroc_map on row(`key group_by`) is not distinct from row(sqlroc_key_1)
-- always
order by sqlroc_row asc

=== result of calibration_curve
as (select
  `keys`, cast(bin as bigint) as bin, min_score, max_score,
  (n_positive + n_negative)::`COUNT` as cases, n_positive::`COUNT` as positives,
  expected / nullif(n_positive + n_negative, 0) as mean_score,
  n_positive / nullif(n_positive + n_negative, 0) as observed_rate,
-- for each of low, high
  rate_@ as observed_rate_@,
-- always
  bin_z as z, p_value,
from `previous` as r
where bin is not null
order by r.group_1 asc nulls last, r.bin asc

=== result of calibration_tests
as (select
  `keys`,
-- for each of positive, negative
  n_@::`COUNT` as n_@,
-- always
  n_missing::`CASES` as n_missing, ratio as observed_expected,
  ratio / ratio_margin as observed_expected_low,
  ratio * ratio_margin as observed_expected_high,
  intercept_a - intercept_centre as calibration_intercept,
  intercept_a - intercept_centre - z * intercept_error / nullif(intercept_bend, 0) as calibration_intercept_low,
  intercept_a - intercept_centre + z * intercept_error / nullif(intercept_bend, 0) as calibration_intercept_high,
  slope_b as calibration_slope,
  slope_b - z * slope_error / nullif(slope_bend, 0) as calibration_slope_low,
  slope_b + z * slope_error / nullif(slope_bend, 0) as calibration_slope_high, spiegelhalter_z, spiegelhalter_p,
  hosmer_lemeshow, hosmer_lemeshow_p,
from `previous` as r
order by r.group_1 asc nulls last

=== result of fit_isotonic
as (select
  `keys`,
  case when `sign` > 0 then cast((`sign` * score) as double) else cast((`sign` * top_score) as double) end as min_score,
  case when `sign` > 0 then cast((`sign` * top_score) as double) else cast((`sign` * score) as double) end as max_score,
  (hits + false_alarms)::`COUNT` as cases,
  hits / nullif(hits + false_alarms, 0) as probability,
from `previous` as r
where score is not null
order by r.group_1 asc nulls last, case when `sign` > 0 then cast((`sign` * score) as double) else cast((`sign` * top_score) as double) end asc

=== result of classification_report
as (select
  `keys`,
  case kind when 1 then class_name when 2 then 'accuracy' when 3 then 'macro avg' else 'weighted avg' end as class,
-- for each of precision, recall, f1
  mean_@ as @,
-- always
  support::`COUNT` as support, n_missing::`CASES` as n_missing,
from `previous` as r
order by r.group_1 asc nulls last, r.kind asc, case when substr(r.row_key, 1, 1) between '0' and '9' then length(r.row_key) else 1000 end asc, r.row_key asc

=== result of multiclass_auc
as (select
  `keys`,
  case kind when 2 then 'macro avg' when 3 then 'weighted avg' when 4 then 'hand_till' else (`list score`)[row_key] end as class,
  mean_auc as auc, support::`COUNT` as support, n_missing::`CASES` as n_missing,
from `previous` as r
order by r.group_1 asc nulls last, r.kind asc, r.row_key asc

=== result of multiclass_summary
as (select
  `keys`, hits / nullif(cases, 0) as accuracy, mean_recall as balanced_accuracy,
  (hits * cases - by_chance) / nullif(sqrt(abs(cases * cases - actual_squares)) * sqrt(abs(cases * cases - predicted_squares)), 0) as mcc,
  (hits * cases - by_chance) / nullif(cases * cases - by_chance, 0) as kappa, mean_f1 as macro_f1,
  (coalesce(cases, 0))::`COUNT` as cases, n_missing::`CASES` as n_missing,
from `previous` as r
order by r.group_1 asc nulls last

=== result of leaderboard
as (select
  `keys`,
-- if model
  model,
-- if listed
  (`list score`)[model] as model,
-- always
  threshold,
-- for each of tp, fp, tn, fn
  @::`COUNT` as @,
-- always
  precision, recall, sensitivity, specificity, fpr, npv, accuracy, balanced_accuracy, f1, mcc, kappa, youden_j,
  lr_positive, lr_negative, flagged_rate,
-- if no tuned
  null as total_cost, null as expected_cost,
-- if tuned
  total_cost, expected_cost,
-- always
  auc, average_precision,
-- if no tuned
  null as lowest_cost, null as lowest_cost_threshold,
-- if tuned
  lowest_cost, lowest_cost_threshold,
-- always
  n_missing::`CASES` as n_missing,
  concat_ws(', ', case when accuracy + 1e-12 * abs(accuracy) >= max(accuracy) over (partition by group_1) then 'accuracy' end,
-- for each of precision, recall, specificity, f1, auc
    case when @ + 1e-12 * abs(@) >= max(@) over (partition by group_1) then '@' end,
-- if no tuned
    case when average_precision + 1e-12 * abs(average_precision) >= max(average_precision) over (partition by group_1) then 'average_precision' end) as best_at,
-- if tuned
    case when average_precision + 1e-12 * abs(average_precision) >= max(average_precision) over (partition by group_1) then 'average_precision' end,
    case when -total_cost + 1e-12 * abs(-total_cost) >= max(-total_cost) over (partition by group_1) then 'total_cost' end,
    case when -lowest_cost + 1e-12 * abs(-lowest_cost) >= max(-lowest_cost) over (partition by group_1) then 'lowest_cost' end) as best_at,
-- always
from `previous` as r
order by r.group_1 asc nulls last, r.model asc nulls last

=== result of roc_crossings
as (select
  `keys`,
-- for each of a, b if listed
  (`list score`)[r.@] as model_@,
-- if listed
  case when side > 0 then (`list score`)[r.a] when side < 0 then (`list score`)[r.b] end as leader,
-- if model
  r.a as model_a, r.b as model_b,
  case when side > 0 then r.a when side < 0 then r.b end as leader,
-- for each of from, to
  @_fpr, @_sensitivity,
-- always
from `previous` as r
-- if listed
order by r.group_1 asc nulls last, r.a asc nulls last, r.b asc nulls last, r.along asc
-- if model
order by r.group_1 asc nulls last, r.place_a asc nulls last, r.place_b asc nulls last, r.along asc

=== result of lift_table
as (select
  `keys`, cast(bin as bigint) as bin, (`sign` * lowest_score) as threshold,
  (hits + false_alarms)::`COUNT` as cases, hits::`COUNT` as positives,
  (tp + fp) / nullif(n_positive + n_negative, 0) as flagged_rate, tp / nullif(tp + fp, 0) as precision,
  tp / nullif(n_positive, 0) as gain,
  tp / nullif(tp + fp, 0) / nullif(n_positive / nullif(n_positive + n_negative, 0), 0) as lift,
  hits / nullif(hits + false_alarms, 0) / nullif(n_positive / nullif(n_positive + n_negative, 0), 0) as bin_lift,
from `previous` as r
where bin is not null
order by r.group_1 asc nulls last, r.bin asc

=== result of score_counts
as (select
  `keys`, (`sign` * r.score) as score,
-- if no weights
  positives::`COUNT` as positives,
  (negatives + n_missing)::`COUNT` as negatives,
-- for each of cases, squares if no weights
  null as positives_@, null as negatives_@,
-- for each of positives, negatives if weights
  (case when r.score is not null then @ end)::`COUNT` as @,
-- if weights
  positives_cases::`CASES` as positives_cases,
  (negatives_cases + n_missing)::`CASES` as negatives_cases, positives_squares, negatives_squares,
-- always
from `previous` as r
order by r.group_1 asc nulls last, r.score desc nulls last

=== result of score_drift
as (select
  `keys`,
-- if time
  period,
-- always
  (coalesce(n_reference, 0))::`COUNT` as n_reference,
  (coalesce(amount, 0))::`COUNT` as n_current,
  abs(psi_present + case when shared_bins = reference_bins then 0
    else ((reference_bins - shared_bins) * 0.5 / nullif(cases, 0) - 1 + shared_share) * ln(0.5 / nullif(cases, 0))
    - (reference_logs - shared_logs) * 0.5 / nullif(cases, 0) + reference_entropy - shared_entropy end) as psi,
  ks,
  case when infinite + reference_infinite = 0 and amount > 0 and n_reference > 0 then abs(moved) end as wasserstein,
  case when reference_infinite = 0 then reference_total / nullif(n_reference, 0) end as mean_reference,
  case when infinite = 0 then total / nullif(amount, 0) end as mean_current,
-- if threshold
  reference_flagged / nullif(n_reference, 0) as flagged_rate_reference,
  flagged / nullif(amount, 0) as flagged_rate_current,
-- for each of reference, current if no threshold
  null as flagged_rate_@,
-- always
  reference_missing / nullif(reference_missing + reference_cases, 0) as missing_rate_reference,
  missing / nullif(missing + cases, 0) as missing_rate_current,
from `previous` as r
-- if no time
order by r.group_1 asc nulls last
-- if time
order by r.group_1 asc nulls last, r.period asc nulls last

=== result of at_capacity
as (select
  `keys`, cast(k as bigint) as k, caught + false_alarms as flagged, caught,
  caught / nullif(caught + false_alarms, 0) as precision,
  caught / nullif(all_positives, 0) as recall,
  caught / nullif(all_positives, 0) / nullif((caught + false_alarms) / nullif(all_positives + all_negatives, 0), 0) as lift,
-- if no value
  null as value_caught, null as value_share,
-- if value
  value_caught,
  value_caught / nullif(all_value, 0) as value_share,
-- always
  n_missing::`CASES` as n_missing,
from `previous` as r
order by r.group_1 asc nulls last, r.k asc

=== result of decision_bands
as (select
  `keys`, band, (`sign` * band_from) as threshold,
  (positives + negatives)::`COUNT` as cases,
-- for each of positives, negatives
  @::`COUNT` as @,
-- always
  (positives + negatives) / nullif(n_positive + n_negative, 0) as share,
  positives / nullif(positives + negatives, 0) as positive_rate,
  positives / nullif(n_positive, 0) / nullif(negatives / nullif(n_negative, 0), 0) as likelihood_ratio,
  n_missing::`CASES` as n_missing,
from `previous` as r
order by r.group_1 asc nulls last, r.place asc

=== rounded
as not materialized (select
  `keys`,
  case
-- if decimals
    when scale is not null
-- if digits
    when scale between 1 and 1e22
-- always
    then (steps - case when case when is_single = 1
    then score >= sqlroc_internal.as_single(steps / scale) else score >= steps / scale end then 0 else 1 end) / scale
-- if digits
    when case when is_single = 1
    then score >= sqlroc_internal.as_single(far) else score >= far end then far
    when scale is not null then case
    when abs((steps - 1)) in (power(1e1, `digits` + (-1)), power(1e1, `digits` + 0))
    then sign(steps) * power(1e1, round(log10(abs((steps - 1) / scale))))
    when scale < 1 then (steps - 1) * round(1 / scale)
    else (steps - 1) / scale end
-- always
    else score
    end as score,
  label, amount,
-- if weights
  cases, squares,
-- always
from `previous`

=== rows
-- if sorting
as not materialized (select
-- if no sorting
as (select
-- always
  `keys`,
-- if score_drift and time
  case when (reference) then null else own_period end as period,
-- if score_drift
  case when (reference) then 1 else 0 end as is_reference,
-- if score_drift or fit_platt
  score,
-- if model
  cast(model as varchar) as model,
  case when score is not null then (case cast(model as varchar) `cases sign` end * score) end as score,
-- if fold
  fold,
-- if per
  per,
-- if compare_groups
  "between" as side,
-- if tuned and no takes_models and no threshold and no thresholds or shows_scores and no confusion_matrix and no decision_curve and no edges and no takes_models and no thresholds or no classification_report and no fit_platt and no multiclass_auc and no multiclass_summary and no score_drift and no shows_scores and no takes_models or table and no takes_models
  (`sign` * score) as score,
-- if model and threshold and no table or estimated_metrics and threshold or metric_table
  flagged,
-- for each score if listed and shows_scores or multiclass_auc
  case when is_scored then (`sign #` * score_#) end as score_#,
-- for each score if listed and threshold
  flagged_#,
-- if thresholds and no table or edges or decision_curve and no table
  case when score is not null then reached end as score,
-- if confusion_matrix and threshold and no table or classification_report and threshold and no table
  case when score is not null then flagged end as score,
-- if edges
  (`sign` * score) as own_score,
-- for each score if listed and takes_models and no leaderboard
  (`sign #` * score_#) as score_#,
-- if shows_scores and no predicted and no table or no multiclass_auc and no predicted and no table and no unlabelled
  is_positive as label,
-- if score_drift and threshold
  flagged as is_flagged,
-- if predicted
  case when nullif(is_complete, false) is not null then 0 end as score,
-- if predicted or multiclass_auc
  label,
-- for each of amount, cases, squares if no table
  coalesce(@, 0) as @,
-- for each of tp, fp, tn, fn if cost column and shows_scores
  coalesce(known_cost_@, 0) as cost_@,
-- if id
  id,
-- if fold
  case when fold is null then 1 end as fault,
-- if value
  coalesce(case when (isfinite(try_cast(value as double)) or isinf(try_cast(value as double)))
    then cast(value as double) end, 0) as worth,
  case when case when not coalesce(case when (isfinite(try_cast(value as double)) or isinf(try_cast(value as double)))
    then cast(value as double) end
    between 0 and 1e120, false)
    then (score is not null)
    and (is_positive) end then 1 end as fault,
-- if cluster and confidence
  cluster,
-- if fit_platt
  case when score is not null and abs(cast(score as double)) > 1e150 then 1 end as fault,
-- if predicted
  predicted,
-- for each of tp, fp, tn, fn if table
  cast(@ as double) as @,
-- if estimated_metrics or decision_curve
  case
    when `text direction` = 'lower' then 1
    when score is not null
    and cast(score as double) not between 0 and 1 then 2
    end as fault,
-- always
from sqlroc_input

=== rows of calibration_curve
-- if no calibration_summary or no sorting
as (select
-- if calibration_summary and sorting
as not materialized (select
-- always
  `keys`,
-- if no calibration_summary and no score_counts and no strategy = uniform or shows_scores and no decimals and no digits
  (`sign` * score) as score,
-- if calibration_summary or strategy = uniform and no edges
  case when score is not null then cast(case when score between 0 and 1 then floor(cast(score as double) * `bins` + 0.5e0)
    + case when score < 1 and case when typeof(score) = 'FLOAT'
    then score >= sqlroc_internal.as_single(floor(cast(score as double) * `bins` + 0.5e0) / `bins`) else score >= floor(cast(score as double) * `bins` + 0.5e0) / `bins` end then 1 else 0 end end as bigint) end as score,
-- if edges
  1 + reached - cast(0 = any(`numbers edges`) as integer) - cast(score = 1 and 1 = any(`numbers edges`) as integer) as score,
-- if no calibration_tests and no score_counts
  case when score between 0 and 1 then cast(score as double) end as p,
-- if decimals or digits
  (`sign` * (cast(score as double))) as score,
  case when typeof(score) = 'FLOAT' then 1 else 0 end as is_single,
-- always
  is_positive as label, coalesce(amount, 0) as amount,
-- for each of cases, squares if weights or calibration_summary
  coalesce(@, 0) as @,
-- if no score_counts
  case
    when `text direction` = 'lower' then 1
    when score is not null
    and cast(score as double) not between 0 and 1 then 2
    end as fault,
-- always
from sqlroc_input

=== running
as (select /* Cases at or above each score, and in all. */
  `keys`, score, positives, negatives,
-- if calibration_curve and weights
  positives_cases, negatives_cases,
-- if confidence and shows_scores and no cross_validated_threshold or calibration_curve and weights
  positives_squares, negatives_squares,
-- if shows_scores and no fit_isotonic and no lift_table or calibration_curve
  positives_rows, negatives_rows,
-- for each of expected, if_positive, if_negative if calibration_curve
  positives_@, negatives_@,
-- for each of flag, pass if cost column
  positives_@_cost, negatives_@_cost,
-- if value
  positives_value, negatives_value,
-- if edges
  lowest,
-- if no decision_curve and no thresholds
  sum(positives) ~over~ as tp,
-- if thresholds or decision_curve
  threshold, is_listed,
  sum(positives) ~over_2~ as tp,
-- always
  sum(positives) over (partition by `keys`) as n_positive,
-- if no decision_curve and no thresholds
  sum(negatives) ~over~ as fp,
-- if thresholds or decision_curve
  sum(negatives) ~over_2~ as fp,
-- always
  sum(negatives) over (partition by `keys`) as n_negative,
-- if calibration_curve and weights
  sum(positives_cases) ~over~ as tp_cases,
  sum(positives_cases) over (partition by `keys`) as n_positive_cases,
  sum(negatives_cases) ~over~ as fp_cases,
  sum(negatives_cases) over (partition by `keys`) as n_negative_cases,
-- if confidence and shows_scores and no cross_validated_threshold and no thresholds or calibration_curve and weights
  sum(positives_squares) ~over~ as tp_squares,
-- if confidence and thresholds
  sum(positives_squares) ~over_2~ as tp_squares,
-- if confidence and shows_scores and no cross_validated_threshold or calibration_curve and weights
  sum(positives_squares) over (partition by `keys`) as n_positive_squares,
-- if confidence and shows_scores and no cross_validated_threshold and no thresholds or calibration_curve and weights
  sum(negatives_squares) ~over~ as fp_squares,
-- if confidence and thresholds
  sum(negatives_squares) ~over_2~ as fp_squares,
-- if confidence and shows_scores and no cross_validated_threshold or calibration_curve and weights
  sum(negatives_squares) over (partition by `keys`) as n_negative_squares,
-- if tuned and no thresholds or shows_scores and no decision_curve and no fit_isotonic and no lift_table and no thresholds or calibration_curve
  sum(positives_rows) ~over~ as tp_rows,
-- if thresholds or decision_curve
  sum(positives_rows) ~over_2~ as tp_rows,
-- if shows_scores and no fit_isotonic and no lift_table or calibration_curve
  sum(positives_rows) over (partition by `keys`) as n_positive_rows,
-- if tuned and no thresholds or shows_scores and no decision_curve and no fit_isotonic and no lift_table and no thresholds or calibration_curve
  sum(negatives_rows) ~over~ as fp_rows,
-- if thresholds or decision_curve
  sum(negatives_rows) ~over_2~ as fp_rows,
-- if shows_scores and no fit_isotonic and no lift_table or calibration_curve
  sum(negatives_rows) over (partition by `keys`) as n_negative_rows,
-- for each of expected, if_positive, if_negative if calibration_curve
  sum(positives_@) ~over~ as tp_@,
  sum(positives_@) over (partition by `keys`) as n_positive_@,
  sum(negatives_@) ~over~ as fp_@,
  sum(negatives_@) over (partition by `keys`) as n_negative_@,
-- if cost column and thresholds
  sum(positives_flag_cost) ~over_2~ as tp_flag_cost,
-- if cost column and no thresholds
  sum(positives_flag_cost) ~over~ as tp_flag_cost,
-- if cost column
  sum(positives_flag_cost) over (partition by `keys`) as n_positive_flag_cost,
-- if cost column and thresholds
  sum(negatives_flag_cost) ~over_2~ as fp_flag_cost,
-- if cost column and no thresholds
  sum(negatives_flag_cost) ~over~ as fp_flag_cost,
-- if cost column
  sum(negatives_flag_cost) over (partition by `keys`) as n_negative_flag_cost,
-- if cost column and thresholds
  sum(positives_pass_cost) ~over_2~ as tp_pass_cost,
-- if cost column and no thresholds
  sum(positives_pass_cost) ~over~ as tp_pass_cost,
-- if cost column
  sum(positives_pass_cost) over (partition by `keys`) as n_positive_pass_cost,
-- if cost column and thresholds
  sum(negatives_pass_cost) ~over_2~ as fp_pass_cost,
-- if cost column and no thresholds
  sum(negatives_pass_cost) ~over~ as fp_pass_cost,
-- if cost column
  sum(negatives_pass_cost) over (partition by `keys`) as n_negative_pass_cost,
-- if value
  sum(positives_value) ~over~ as tp_value,
  sum(positives_value) over (partition by `keys`) as n_positive_value,
  sum(negatives_value) ~over~ as fp_value,
  sum(negatives_value) over (partition by `keys`) as n_negative_value,
-- always
  sum(n_missing) over (partition by `keys`) as n_missing,
-- if value or decision_curve or calibration_curve
  min(fault) over () as fault,
-- for each of most_rows, is_unlike if id
  max(@) over () as @,
-- if no decision_curve and no thresholds
  row_number() ~over_3~ as place,
-- if calibration_curve or fit_isotonic
  score as top_score,
  case when score is null then max(score) over (partition by `keys`)
    else lead(score) ~over_3~ end as next_score,
-- if thresholds or decision_curve
  row_number() over (partition by `keys` order by score desc nulls first, is_listed asc nulls first) as place,
-- always
from `previous`

=== running of metric_table
as (select
  *,
-- if no min_specificity and no roc_auc or confidence
  sum(positives) ~over~ as tp,
-- if no estimated_metrics and no min_specificity and no roc_auc or confidence
  sum(positives) over (partition by `keys`) as n_positive,
-- if no min_sensitivity
  sum(negatives) ~over~ as fp,
-- if no estimated_metrics and no min_sensitivity and no roc_auc or confidence
  sum(negatives) over (partition by `keys`) as n_negative,
-- always
from `previous`

=== running of multiclass_auc
as (select
  *,
-- for each of '', _balanced
  sum(negatives@) ~over~ as fp@,
-- always
from `previous`

=== running of score_drift
as (select
  *,
-- if no time
  sum(amount) over (partition by `keys`, is_reference order by score desc nulls last rows unbounded preceding) as own_reached,
  sum(amount) over (partition by `keys`, is_reference) as n_own,
  lead(case when score is not null then reference_reached end) over (partition by `keys`, is_reference order by score desc nulls last) as next_reached,
-- if time
  sum(amount) over (partition by `keys`, period, is_reference order by score desc nulls last rows unbounded preceding) as own_reached,
  sum(amount) over (partition by `keys`, period, is_reference) as n_own,
  lead(case when score is not null then reference_reached end) over (partition by `keys`, period, is_reference order by score desc nulls last) as next_reached,
-- always
from `previous`

=== scaled
as (select
  *,
  p_value * (count(p_value) over (partition by group_1) + 1
    - cast(rank() over (partition by group_1 order by p_value asc nulls last) as double)) as scaled_p,
from `previous`

=== scaled of score_counts
as not materialized (select
  `keys`, score, is_single, label, amount,
-- if weights
  cases, squares,
-- if digits
  case
    when abs(score) >= 1 and abs(score) < 10000 then case
    when abs(score) < 10 then power(1e1, `digits` + (-1))
    when abs(score) < 100 then power(1e1, `digits` + (-2))
    when abs(score) < 1000 then power(1e1, `digits` + (-3))
    when abs(score) < 10000 then power(1e1, `digits` + (-4)) end
    when abs(score) < 1 and abs(score) >= 1e-7 then case
    when abs(score) >= 1e-1 then power(1e1, `digits` + 0)
    when abs(score) >= 1e-2 then power(1e1, `digits` + 1)
    when abs(score) >= 1e-3 then power(1e1, `digits` + 2)
    when abs(score) >= 1e-4 then power(1e1, `digits` + 3)
    when abs(score) >= 1e-5 then power(1e1, `digits` + 4)
    when abs(score) >= 1e-6 then power(1e1, `digits` + 5)
    when abs(score) >= 1e-7 then power(1e1, `digits` + 6) end
    when abs(score) between 1e-290 and 1e290
    then power(1e1, `digits` - floor(log10(abs(score)) + 0.5e0)
    - case when abs(score) >= power(1e1, floor(log10(abs(score)) + 0.5e0)) then 1 else 0 end)
    end as scale,
-- if decimals
  case when abs(score) < 4e15 / power(1e1, `decimals` + 0) then power(1e1, `decimals` + 0) end as scale,
-- always
from `previous`

=== scales
as (select
  `keys`,
-- for each of min, max
  @(case when positives > 0 then x end) as @_positives,
  @(case when negatives > 0 then x end) as @_negatives,
-- always
  max(x) - min(x) as reach,
  (sum((positives + negatives) * x)) / nullif(sum(positives + negatives), 0) as mean,
  sum(positives) / nullif(sum(negatives), 0) as odds,
from `previous`
group by `keys`

=== segments
as (select
  `keys`, pair_side,
  (fp - negatives) / nullif(n_negative, 0) as x0,
  (tp - positives) / nullif(n_positive, 0) as y0, tp / nullif(n_positive, 0) as y1,
  fp / nullif(n_negative, 0) + tp / nullif(n_positive, 0) as along,
  case when positives = 0 and negatives > 0 then 1 when negatives = 0 and positives > 0 then 2 end as heading,
from `previous`

=== series
as (select
  *,
  exponent * ln(nullif(chi, 0) / 2) - chi / 2
    - sum(case when exponent = 0 then 0 when exponent < 1 then -0.12078223763524522e0 else ln(exponent) end)
    over (partition by `keys` order by term asc rows unbounded preceding) as log_term,
from `previous`

=== shared
as not materialized (select
  *,
  case when score_b is not null then score_a end as score,
from `previous`

=== shared of leaderboard
as not materialized (select
  `keys`,
  case when scored_by = models then score end as score, label, amount, cases, squares,
-- if cost column
  cost_tp, cost_fp, cost_tn, cost_fn,
-- always
  most_rows, is_unlike,
from `previous`

=== shares
as not materialized (select
  *,
  (own_reached - amount) / nullif(n_own, 0) as own_from,
  own_reached / nullif(n_own, 0) as own_to,
  (reference_reached - reference_tied) / nullif(n_reference, 0) as above,
  reference_reached / nullif(n_reference, 0) as reached,
  next_reached / nullif(n_reference, 0) as next_share,
  reference_mass / nullif(n_reference, 0) as mass,
  case when score is not null and n_reference > 0
    then floor((1 - reference_reached / n_reference) * `bins` + 1e-9)
    - case when reference_reached / n_reference * `bins` <= 1e-9 then 1 else 0 end end as bin,
from `previous`

=== side_b
as not materialized (select
  group_1, label, amount, cases, squares, a, b, score_a, score_b,
  case when score is not null then score_b end as score,
from sqlroc_shared

=== sides
as (select
  *,
  case when side = 1 then actual_key else predicted_key end as class_key,
from `previous`
cross join (values (1), (2)) as sides (side)

=== sides of compare_groups
as (select
  `keys`,
-- for each of value, variance, n_positive, n_negative
  max(case when pair_side = 1 then @ end) as @_a,
  max(case when pair_side = 2 then @ end) as @_b,
-- always
  sum(n_missing) as n_missing,
from `previous`
group by `keys`

=== sides of roc_crossings
as not materialized (select
  *,
from `previous`
cross join (values (1), (2)) as sides (pair_side)

=== slopes
as not materialized (select /* How the metric moves with each of its four sums: the influence of a case. */
  *,
-- if compare_models
  abs(1 - lost_a / nullif(n_positive, 0)) as value_a,
  abs(1 - lost_b / nullif(n_positive, 0)) as value_b,
-- always
  -1 / nullif(n_positive, 0) as slope_u,
  lost_pos / nullif(n_positive, 0) / nullif(n_positive, 0) as slope_p,
  -1 / nullif(n_negative, 0) as slope_v,
  lost_neg / nullif(n_negative, 0) / nullif(n_negative, 0) as slope_n,
-- for each of positive, negative
  case when @_units > 1 then @_units / (@_units - 1) end as @_factor,
-- if cluster
  case when units > 1 then units / (units - 1) end as factor,
-- always
from `previous`

=== slopes of threshold_metrics
as not materialized (select /* How the logs of the likelihood ratios move with tp, the positives, fp and the negatives. */
  *, 1 / nullif(tp, 0) as lr_pos_u,
  -1 / nullif(n_positive, 0) as lr_pos_p, -1 / nullif(fp, 0) as lr_pos_v,
  1 / nullif(n_negative, 0) as lr_pos_n, -1 / nullif(fn, 0) as lr_neg_u,
  1 / nullif(fn, 0) - 1 / nullif(n_positive, 0) as lr_neg_p, 1 / nullif(tn, 0) as lr_neg_v,
  1 / nullif(n_negative, 0) - 1 / nullif(tn, 0) as lr_neg_n,
from `previous`

=== slopes of metric_table
as not materialized (select /* How the metric moves with each of its four sums: the influence of a case. */
  *,
  case
    when metric = 'auc' then -1 / nullif(n_positive, 0)
    when metric = 'gini' then -2 * (1 / nullif(n_positive, 0))
    when metric in ('average_precision', 'recall', 'sensitivity', 'youden_j') then 1 / nullif(n_positive, 0)
    when metric = 'ks' then sign(past_gap_pos / nullif(n_positive, 0) - past_gap_neg / nullif(n_negative, 0) + 1e-15) * (1 / nullif(n_positive, 0))
    when metric = 'precision' then (1 - value) / nullif(flag_pos + flag_neg, 0)
    when metric in ('specificity', 'fpr') then 0
    when metric = 'npv' then value / nullif(~cleared~, 0)
    when metric in ('accuracy', 'flagged_rate', 'expected_cost', 'brier', 'log_loss') then 1 / nullif(n_positive + n_negative, 0)
    when metric = 'balanced_accuracy' then 0.5 * (1 / nullif(n_positive, 0))
    when metric = 'f1' then (1 + 1 - value) / nullif(n_positive + (flag_pos + flag_neg), 0)
    when metric = 'mcc' then (n_negative - value / 2 * sqrt((flag_pos + flag_neg) * ~cleared~) * sqrt(n_positive * n_negative)
    * (1 / nullif((flag_pos + flag_neg), 0) - 1 / nullif(~cleared~, 0))) / nullif(sqrt((flag_pos + flag_neg) * ~cleared~) * sqrt(n_positive * n_negative), 0)
    when metric = 'kappa' then (2 * n_negative - value * (n_negative - n_positive)) / nullif((flag_pos + flag_neg) * n_negative + n_positive * ~cleared~, 0)
    when metric = 'lr_positive' then value * (1 / nullif(flag_pos, 0))
    when metric = 'lr_negative' then value * (-1 / nullif(n_positive - flag_pos, 0))
    when metric = 'f_beta' then (power(`beta`, 2) + 1 - value) / nullif(power(`beta`, 2) * n_positive + (flag_pos + flag_neg), 0)
    end as slope_u,
  case
    when metric = 'auc' then lost_pos / nullif(n_positive, 0) / nullif(n_positive, 0)
    when metric = 'gini' then -2 * (-lost_pos / nullif(n_positive, 0) / nullif(n_positive, 0))
    when metric = 'average_precision' then -(precise_pos + precise_neg) / nullif(n_positive, 0) / nullif(n_positive, 0)
    when metric = 'ks' then sign(past_gap_pos / nullif(n_positive, 0) - past_gap_neg / nullif(n_negative, 0) + 1e-15) * (-past_gap_pos / nullif(n_positive, 0) / nullif(n_positive, 0))
    when metric in ('precision', 'specificity', 'fpr') then 0
    when metric in ('recall', 'sensitivity', 'youden_j') then -flag_pos / nullif(n_positive, 0) / nullif(n_positive, 0)
    when metric = 'npv' then (-value) / nullif(~cleared~, 0)
    when metric = 'accuracy' then (-value) / nullif(n_positive + n_negative, 0)
    when metric = 'balanced_accuracy' then 0.5 * (-flag_pos / nullif(n_positive, 0) / nullif(n_positive, 0))
    when metric = 'f1' then (-value) / nullif(n_positive + (flag_pos + flag_neg), 0)
    when metric = 'mcc' then (-flag_neg - value / 2 * sqrt((flag_pos + flag_neg) * ~cleared~) * sqrt(n_positive * n_negative)
    * (1 / nullif(~cleared~, 0) + 1 / nullif(n_positive, 0))) / nullif(sqrt((flag_pos + flag_neg) * ~cleared~) * sqrt(n_positive * n_negative), 0)
    when metric = 'kappa' then (-2 * flag_neg - value * (~cleared~ + n_positive)) / nullif((flag_pos + flag_neg) * n_negative + n_positive * ~cleared~, 0)
    when metric = 'lr_positive' then value * (-1 / nullif(n_positive, 0))
    when metric = 'lr_negative' then value * (1 / nullif(n_positive - flag_pos, 0) - 1 / nullif(n_positive, 0))
    when metric = 'flagged_rate' then -(flag_pos + flag_neg) / nullif(n_positive + n_negative, 0) / nullif(n_positive + n_negative, 0)
    when metric = 'f_beta' then (-value * power(`beta`, 2)) / nullif(power(`beta`, 2) * n_positive + (flag_pos + flag_neg), 0)
    when metric = 'expected_cost' then -(cost_pos + cost_neg) / nullif(n_positive + n_negative, 0) / nullif(n_positive + n_negative, 0)
-- for each of brier, log_loss
    when metric = '@' then -(@_pos + @_neg) / nullif(n_positive + n_negative, 0) / nullif(n_positive + n_negative, 0)
-- always
    end as slope_p,
  case
    when metric in ('auc', 'specificity', 'youden_j') then -1 / nullif(n_negative, 0)
    when metric = 'gini' then -2 * (1 / nullif(n_negative, 0))
    when metric = 'average_precision' then 1 / nullif(n_positive, 0)
    when metric = 'ks' then -sign(past_gap_pos / nullif(n_positive, 0) - past_gap_neg / nullif(n_negative, 0) + 1e-15) * (1 / nullif(n_negative, 0))
    when metric = 'precision' then (-value) / nullif(flag_pos + flag_neg, 0)
    when metric in ('recall', 'sensitivity') then 0
    when metric = 'fpr' then 1 / nullif(n_negative, 0)
    when metric = 'npv' then (value - 1) / nullif(~cleared~, 0)
    when metric = 'accuracy' then (-1) / nullif(n_positive + n_negative, 0)
    when metric = 'balanced_accuracy' then -0.5 * (1 / nullif(n_negative, 0))
    when metric = 'f1' then (-value) / nullif(n_positive + (flag_pos + flag_neg), 0)
    when metric = 'mcc' then (-n_positive - value / 2 * sqrt((flag_pos + flag_neg) * ~cleared~) * sqrt(n_positive * n_negative)
    * (1 / nullif((flag_pos + flag_neg), 0) - 1 / nullif(~cleared~, 0))) / nullif(sqrt((flag_pos + flag_neg) * ~cleared~) * sqrt(n_positive * n_negative), 0)
    when metric = 'kappa' then (-2 * n_positive - value * (n_negative - n_positive)) / nullif((flag_pos + flag_neg) * n_negative + n_positive * ~cleared~, 0)
    when metric = 'lr_positive' then value * (-1 / nullif(flag_neg, 0))
    when metric = 'lr_negative' then value * (1 / nullif(n_negative - flag_neg, 0))
    when metric in ('flagged_rate', 'expected_cost', 'brier', 'log_loss') then 1 / nullif(n_positive + n_negative, 0)
    when metric = 'f_beta' then (-value) / nullif(power(`beta`, 2) * n_positive + (flag_pos + flag_neg), 0)
    end as slope_v,
  case
    when metric = 'auc' then lost_neg / nullif(n_negative, 0) / nullif(n_negative, 0)
    when metric = 'gini' then -2 * (-lost_neg / nullif(n_negative, 0) / nullif(n_negative, 0))
    when metric in ('average_precision', 'precision', 'recall', 'sensitivity', 'f1', 'f_beta') then 0
    when metric = 'ks' then -sign(past_gap_pos / nullif(n_positive, 0) - past_gap_neg / nullif(n_negative, 0) + 1e-15) * (-past_gap_neg / nullif(n_negative, 0) / nullif(n_negative, 0))
    when metric in ('specificity', 'youden_j') then flag_neg / nullif(n_negative, 0) / nullif(n_negative, 0)
    when metric = 'fpr' then -flag_neg / nullif(n_negative, 0) / nullif(n_negative, 0)
    when metric = 'npv' then (1 - value) / nullif(~cleared~, 0)
    when metric = 'accuracy' then (1 - value) / nullif(n_positive + n_negative, 0)
    when metric = 'balanced_accuracy' then -0.5 * (-flag_neg / nullif(n_negative, 0) / nullif(n_negative, 0))
    when metric = 'mcc' then (flag_pos - value / 2 * sqrt((flag_pos + flag_neg) * ~cleared~) * sqrt(n_positive * n_negative)
    * (1 / nullif(~cleared~, 0) + 1 / nullif(n_negative, 0))) / nullif(sqrt((flag_pos + flag_neg) * ~cleared~) * sqrt(n_positive * n_negative), 0)
    when metric = 'kappa' then (2 * flag_pos - value * ((flag_pos + flag_neg) + n_positive)) / nullif((flag_pos + flag_neg) * n_negative + n_positive * ~cleared~, 0)
    when metric = 'lr_positive' then value * (1 / nullif(n_negative, 0))
    when metric = 'lr_negative' then value * (1 / nullif(n_negative, 0) - 1 / nullif(n_negative - flag_neg, 0))
    when metric = 'flagged_rate' then -(flag_pos + flag_neg) / nullif(n_positive + n_negative, 0) / nullif(n_positive + n_negative, 0)
    when metric = 'expected_cost' then -(cost_pos + cost_neg) / nullif(n_positive + n_negative, 0) / nullif(n_positive + n_negative, 0)
-- for each of brier, log_loss
    when metric = '@' then -(@_pos + @_neg) / nullif(n_positive + n_negative, 0) / nullif(n_positive + n_negative, 0)
-- always
    end as slope_n,
  case
-- for each of lost, precise, past_gap, flag, cost, brier, log_loss
    when term = '@' then @_pos_x_@_pos
-- always
    end as moment_uu,
  case
    when term = 'lost' then lost_pos_x_pos
-- for each of precise, past_gap
    when term = '@' then pos_x_@_pos
-- for each of flag, cost, brier, log_loss
    when term = '@' then @_pos_x_pos
-- always
    end as moment_up,
  case
-- for each of lost, precise, past_gap, flag, cost, brier, log_loss
    when term = '@' then @_neg_x_@_neg
-- always
    end as moment_vv,
  case
    when term = 'lost' then lost_neg_x_neg
-- for each of precise, past_gap
    when term = '@' then neg_x_@_neg
-- for each of flag, cost, brier, log_loss
    when term = '@' then @_neg_x_neg
-- always
    end as moment_vn,
  case
    when term = 'lost' then case when positive_units > 1 then positive_units / (positive_units - 1) end
    when term = 'precise' then case when positive_units > 1 then (positive_units + 5) / (positive_units - 1) end * coalesce(1 + 8 * (pos_x_pos / nullif(n_positive * n_positive, 0) - 1 / nullif(positive_units, 0)), 1)
    when term = 'past_gap' then case when positive_units > 1 then (positive_units + 0) / (positive_units - 1) end * coalesce(1 + 8 * (pos_x_pos / nullif(n_positive * n_positive, 0) - 1 / nullif(positive_units, 0)), 1)
    when term in ('flag', 'cost', 'brier', 'log_loss') then coalesce(1 + 8 * (pos_x_pos / nullif(n_positive * n_positive, 0) - 1 / nullif(positive_units, 0)), 1)
    end as positive_factor,
  case
    when term = 'lost' then case when negative_units > 1 then negative_units / (negative_units - 1) end
    when term = 'precise' then case when negative_units > 1 then (negative_units + 5) / (negative_units - 1) end * coalesce(1 + 8 * (neg_x_neg / nullif(n_negative * n_negative, 0) - 1 / nullif(negative_units, 0)), 1)
    when term = 'past_gap' then case when negative_units > 1 then (negative_units + 0) / (negative_units - 1) end * coalesce(1 + 8 * (neg_x_neg / nullif(n_negative * n_negative, 0) - 1 / nullif(negative_units, 0)), 1)
    when term in ('flag', 'cost', 'brier', 'log_loss') then coalesce(1 + 8 * (neg_x_neg / nullif(n_negative * n_negative, 0) - 1 / nullif(negative_units, 0)), 1)
    end as negative_factor,
from `previous`

=== snapped
as not materialized (select /* A flagged score that is narrow or rounded may lie just under the threshold. */
-- if no listed
  `keys`,
-- if no leaderboard
  case when flagged = 1 and score < (`sign` * `threshold`) then (`sign` * `threshold`) else score end as score,
-- if listed
  group_1,
-- for each score if listed
  score_#, flagged_#,
-- if model
  case when flagged = 1 and score < ~cut_of~
    then ~cut_of~ else score end as score,
-- if no estimated_metrics
  label,
-- always
  amount, cases, squares,
-- if cost column and shows_scores
  cost_tp, cost_fp, cost_tn, cost_fn,
-- if listed
  model,
  case when flagged = 1 and score < ~cut_of_2~
    then ~cut_of_2~ else score end as score,
-- if id
  id,
-- if unlabelled
  fault,
-- always
from `previous`

=== sort_buffered
as materialized (select * from `previous` /* Lets all threads finish the sort, and not only the one that adds up. */

=== sort_checked
as (select
  *,
from `previous`
where case
    when `text metric` = 'cost' and `cost_fn` is null
    then error('sqlroc: metric ''cost'' needs cost_fn and cost_fp.')
    when `text metric` = 'f_beta' and `beta` is null then error('sqlroc: metric ''f_beta'' needs beta.')
    when `max_flagged` > 0 and `max_flagged` < 1
    then error('sqlroc: max_flagged is a number of cases. For a share of them, pass max_flagged_rate.')
    when `max_flagged` is not null and `prevalence` is not null
    then error('sqlroc: max_flagged counts these rows, and prevalence describes another population. Pass max_flagged_rate, or a weight in place of prevalence.')
    when `text metric` not in ('precision', 'recall', 'sensitivity', 'specificity', 'fpr', 'npv', 'accuracy', 'balanced_accuracy', 'f1', 'mcc', 'kappa', 'youden_j', 'lr_positive', 'lr_negative', 'flagged_rate', 'f_beta', 'closest_topleft', 'cost')
    then error('sqlroc: metric must be one of precision, recall, sensitivity, specificity, fpr, npv, accuracy, balanced_accuracy, f1, mcc, kappa, youden_j, lr_positive, lr_negative, flagged_rate, f_beta, closest_topleft, cost.')
    else true end

=== sort_folded
as (select
-- if groups and no at_capacity and no metric_table and no partial_auc and no shows_scores
  `keys`,
-- always
  case when score is not null then 0 end as score, label,
-- if amounts and no at_capacity and no metric_table and no partial_auc and no shows_scores
  sum(amount) as amount,
-- if shows_scores or no amounts or no roc_auc and no summary
  cast(count(*) as double) as one,
-- always
  sum(cases) as cases,
-- if amounts and confidence and no metric_table and no shows_scores
  sum(squares) as squares,
-- always
from `previous`
-- if shows_scores or no groups or no roc_auc and no summary
group by case when score is not null then 0 end, label
-- if groups and no at_capacity and no metric_table and no partial_auc and no shows_scores
group by `keys`, case when score is not null then 0 end, label

=== sort_offsets
as (select
  *,
  coalesce(sum(positives) over (order by `keys` asc nulls last rows between unbounded preceding and 1 preceding), 0) as tp_before,
  coalesce(sum(negatives) over (order by `keys` asc nulls last rows between unbounded preceding and 1 preceding), 0) as fp_before,
from sqlroc_sort_totals

=== sort_restored
as (select
  *,
-- if no confidence or no groups or metric_table
  0 as `keys`,
-- for each of cases, squares if confidence and no amounts or metric_table
  positives as positives_@, negatives as negatives_@, tp as tp_@, fp as fp_@, n_positive as n_positive_@,
  n_negative as n_negative_@,
-- always
from `previous`

=== sort_restored of cost_curve
as (select
  *, 0 as `keys`,
-- for each of positives, negatives, tp, fp, n_positive, n_negative if confidence
  @ as @_squares,
-- for each of positives, negatives, tp, fp, n_positive, n_negative
  @ as @_rows,
-- always
from `previous`

=== sort_running
as (select
-- if groups and no at_capacity and no metric_table and no partial_auc and no shows_scores
  t.group_1 as `keys`,
-- always
  t.n_missing as n_missing, s.score as score,
-- for each of top, next if fit_isotonic
  s.@_score as @_score,
-- if shows_scores or no groups or no roc_auc and no summary
  s.positives as positives,
-- if groups and no at_capacity and no metric_table and no partial_auc and no shows_scores
  coalesce(s.positives, 0) as positives,
-- always
  coalesce(t.positives, 0) as n_positive,
-- if shows_scores or no groups or no roc_auc and no summary
  s.tp as tp, s.negatives as negatives,
-- if groups and no at_capacity and no metric_table and no partial_auc and no shows_scores
  coalesce(s.tp - t.tp_before, 0) as tp,
  coalesce(s.negatives, 0) as negatives,
-- always
  coalesce(t.negatives, 0) as n_negative,
-- if shows_scores or no groups or no roc_auc and no summary
  case when s.is_last and (abs(s.tp - t.positives) > 1e-11 * t.positives
    or abs(s.fp - t.negatives) > 1e-11 * t.negatives)
    then error('sqlroc: the source gave different rows when read again. Store it in a table, or pass plan=''group''.')
    else s.fp end as fp,
-- for each of cases, squares if amounts and confidence and no metric_table and no shows_scores
  s.positives_@ as positives_@,
  coalesce(t.positives_@, 0) as n_positive_@, s.tp_@ as tp_@, s.negatives_@ as negatives_@,
  coalesce(t.negatives_@, 0) as n_negative_@, s.fp_@ as fp_@,
-- if shows_scores or no groups or no roc_auc and no summary
from `previous` as s
-- if shows_scores and no best_threshold or no best_threshold and no groups or no best_threshold and no roc_auc and no summary or shows_scores and no tuned
cross join sqlroc_sort_totals as t
-- if groups and no at_capacity and no metric_table and no partial_auc and no shows_scores
  case when s.is_last and (abs(coalesce(s.tp - t.tp_before, 0) - t.positives) > 1e-11 * t.positives
    or abs(coalesce(s.fp - t.fp_before, 0) - t.negatives) > 1e-11 * t.negatives)
    then error('sqlroc: the source gave different rows when read again. Store it in a table, or pass plan=''group''.')
    else coalesce(s.fp - t.fp_before, 0) end as fp,
from sqlroc_sort_steps as s
right join sqlroc_sort_offsets as t on s.group_1 is not distinct from t.group_1
-- if best_threshold and tuned
cross join sqlroc_sort_checked as t

=== sort_sorted
as (select /* Sort once; the windows after it add the rows up in that order. */
-- if groups and no at_capacity and no metric_table and no partial_auc and no shows_scores
  `keys`,
-- always
  score, not label as is_negative,
-- if amounts and no at_capacity and no metric_table and no partial_auc and no shows_scores
  amount,
-- if amounts and confidence and no metric_table and no shows_scores
  cases, squares,
-- if no metric_table
from sqlroc_rows
-- if metric_table
from sqlroc_snapped
-- always
where score is not null
  and label is not null
-- if shows_scores or at_capacity
union all select null, null
-- if shows_scores or no groups or no roc_auc and no summary
    order by score desc nulls first, is_negative asc
-- if groups and no at_capacity and no metric_table and no partial_auc and no shows_scores
    order by `keys` asc nulls last, score desc nulls first, is_negative asc

=== sort_steps
as (select
  *,
  tp - lag(tp, 1, 0) over () as positives,
  fp - lag(fp, 1, 0) over () as negatives,
-- for each of cases, squares if amounts and confidence and no metric_table and no shows_scores
  tp_@ - lag(tp_@, 1, 0) over () as positives_@,
  fp_@ - lag(fp_@, 1, 0) over () as negatives_@,
-- if fit_isotonic
  score as top_score,
  case when not is_last then following end as next_score,
-- always
from `previous`

=== sort_streamed
as (select
-- if groups and no at_capacity and no metric_table and no partial_auc and no shows_scores
  `keys`,
-- always
  score, lead(score) over () as following,
-- if shows_scores or no groups or no roc_auc and no summary
  following is null as is_last,
-- if groups and no at_capacity and no metric_table and no partial_auc and no shows_scores
  following is null or `keys` is distinct from lead(`keys`) over () as is_last,
-- if shows_scores or no amounts or no roc_auc and no summary
  cast(count(*) filter (where not is_negative) over (rows unbounded preceding) as double) as tp,
-- if shows_scores or at_capacity
  row_number() over () - tp - 1 as fp,
-- if amounts and no at_capacity and no metric_table and no partial_auc and no shows_scores
  coalesce(fsum(amount) filter (where not is_negative) over (rows unbounded preceding), 0) as tp,
  coalesce(fsum(amount) filter (where is_negative) over (rows unbounded preceding), 0) as fp,
-- for each of cases, squares if amounts and confidence and no metric_table and no shows_scores
  coalesce(fsum(@) filter (where not is_negative) over (rows unbounded preceding), 0) as tp_@,
  coalesce(fsum(@) filter (where is_negative) over (rows unbounded preceding), 0) as fp_@,
-- if no amounts and no at_capacity and no shows_scores or partial_auc or metric_table
  row_number() over () - tp as fp,
-- always
from query_table(if(version() >= 'v2' and current_setting('preserve_insertion_order'),
    'sqlroc_sort_buffered', 'sqlroc_sort_sorted'))
-- if no at_capacity and no shows_scores or best_threshold and no tuned
    qualify cast((is_last or score is distinct from following
        and (is_negative is not true or not lead(is_negative) over () or score = lag(score) over ())) as tinyint) = 1
-- if shows_scores and no best_threshold or shows_scores and tuned or at_capacity
    qualify cast((is_last or score is distinct from following) as tinyint) = 1

=== sort_totals
as (select
-- if amounts and no at_capacity and no metric_table and no partial_auc and no shows_scores
  sum(case when score is not null and label then amount else 0 end) as positives,
  sum(case when score is not null and not label then amount else 0 end) as negatives,
-- for each of cases, squares if amounts and confidence and no metric_table and no shows_scores
  sum(case when score is not null and label then @ else 0 end) as positives_@,
  sum(case when score is not null and not label then @ else 0 end) as negatives_@,
-- if groups and no at_capacity and no metric_table and no partial_auc and no shows_scores
  `keys`,
-- if shows_scores or no amounts or no roc_auc and no summary
  sum(case when score is not null and label then one else 0 end) as positives,
  sum(case when score is not null and not label then one else 0 end) as negatives,
-- if shows_scores or no groups or no roc_auc and no summary
  coalesce(sum(case when score is null or label is null then cases else 0 end), 0) as n_missing,
-- if groups and no at_capacity and no metric_table and no partial_auc and no shows_scores
  sum(case when score is null or label is null then cases else 0 end) as n_missing,
-- always
from `previous`
-- if groups and no at_capacity and no metric_table and no partial_auc and no shows_scores
group by `keys`

=== sort_with_empty_step
as (select * from `previous`
    union all by name
-- if no confidence or no amounts or metric_table
    select 0 as positives, 0 as negatives, 0 as tp, 0 as fp
-- if amounts and confidence and no metric_table
    select 0 as positives, 0 as negatives, 0 as tp, 0 as fp, 0 as positives_cases, 0 as negatives_cases, 0 as tp_cases, 0 as fp_cases, 0 as positives_squares, 0 as negatives_squares, 0 as tp_squares, 0 as fp_squares

=== spans
as (select
  *,
-- if min_sensitivity
  (n_positive - tp) / nullif(n_positive, 0) as errors_from,
  (n_positive - tp + positives) / nullif(n_positive, 0) as errors_to,
-- if min_specificity
  (fp - negatives) / nullif(n_negative, 0) as errors_from,
  fp / nullif(n_negative, 0) as errors_to,
-- always
from `previous`

=== spelt
as not materialized (select
  *,
  ~spelling~ as actual_spelling,
  nullif(nullif(lower(regexp_replace(trim(cast(predicted as varchar)), '[.]0+(E0)?$', '')), ''), 'nan') as predicted_spelling,
from `previous`

=== spread
as not materialized (select /* The sum of the squared influences. */
  *,
  positive_factor * (slope_u * slope_u * lost_pos_x_lost_pos
-- if no table
    + 2 * slope_u * slope_p * lost_pos_x_pos
    + slope_p * slope_p * pos_x_pos)
-- if table
    + 2 * slope_u * slope_p * lost_pos
    + slope_p * slope_p * n_positive)
-- always
    + negative_factor * (slope_v * slope_v * lost_neg_x_lost_neg
-- if no table
    + 2 * slope_v * slope_n * lost_neg_x_neg
-- if cluster
    + slope_n * slope_n * neg_x_neg)
    + 2 * factor * (slope_u * slope_v * lost_neg_x_lost_pos
    + slope_u * slope_n * lost_pos_x_neg
    + slope_p * slope_v * lost_neg_x_pos
    + slope_p * slope_n * neg_x_pos) as spread,
-- if sorting or no cluster and no table
    + slope_n * slope_n * neg_x_neg) as spread,
-- if no table
  slope_u * slope_u * lost_pos_x_lost_pos + slope_p * slope_p * pos_x_pos + slope_v * slope_v * lost_neg_x_lost_neg + slope_n * slope_n * neg_x_neg as spread_scale,
-- if table
    + 2 * slope_v * slope_n * lost_neg
    + slope_n * slope_n * n_negative) as spread,
  slope_u * slope_u * lost_pos_x_lost_pos + slope_p * slope_p * n_positive + slope_v * slope_v * lost_neg_x_lost_neg + slope_n * slope_n * n_negative as spread_scale,
-- always
from `previous`

=== spread of threshold_metrics
as not materialized (select
  *,
-- if no table
  lr_pos_u * lr_pos_u * tp_squares
    + 2 * lr_pos_u * lr_pos_p * tp_squares
    + lr_pos_p * lr_pos_p * n_positive_squares
    + lr_pos_v * lr_pos_v * fp_squares
    + 2 * lr_pos_v * lr_pos_n * fp_squares
    + lr_pos_n * lr_pos_n * n_negative_squares as lr_pos_spread,
  lr_pos_u * lr_pos_u * tp_squares + lr_pos_p * lr_pos_p * n_positive_squares + lr_pos_v * lr_pos_v * fp_squares + lr_pos_n * lr_pos_n * n_negative_squares as lr_pos_scale,
  lr_neg_u * lr_neg_u * tp_squares
    + 2 * lr_neg_u * lr_neg_p * tp_squares
    + lr_neg_p * lr_neg_p * n_positive_squares
    + lr_neg_v * lr_neg_v * fp_squares
    + 2 * lr_neg_v * lr_neg_n * fp_squares
    + lr_neg_n * lr_neg_n * n_negative_squares as lr_neg_spread,
  lr_neg_u * lr_neg_u * tp_squares + lr_neg_p * lr_neg_p * n_positive_squares + lr_neg_v * lr_neg_v * fp_squares + lr_neg_n * lr_neg_n * n_negative_squares as lr_neg_scale,
-- if table
  lr_pos_u * lr_pos_u * tp
    + 2 * lr_pos_u * lr_pos_p * tp
    + lr_pos_p * lr_pos_p * n_positive
    + lr_pos_v * lr_pos_v * fp
    + 2 * lr_pos_v * lr_pos_n * fp
    + lr_pos_n * lr_pos_n * n_negative as lr_pos_spread,
  lr_pos_u * lr_pos_u * tp + lr_pos_p * lr_pos_p * n_positive + lr_pos_v * lr_pos_v * fp + lr_pos_n * lr_pos_n * n_negative as lr_pos_scale,
  lr_neg_u * lr_neg_u * tp
    + 2 * lr_neg_u * lr_neg_p * tp
    + lr_neg_p * lr_neg_p * n_positive
    + lr_neg_v * lr_neg_v * fp
    + 2 * lr_neg_v * lr_neg_n * fp
    + lr_neg_n * lr_neg_n * n_negative as lr_neg_spread,
  lr_neg_u * lr_neg_u * tp + lr_neg_p * lr_neg_p * n_positive + lr_neg_v * lr_neg_v * fp + lr_neg_n * lr_neg_n * n_negative as lr_neg_scale,
-- always
from `previous`

=== spread of metric_table
as not materialized (select /* The sum of the squared influences. */
  *,
  positive_factor * (slope_u * slope_u * moment_uu
    + 2 * slope_u * slope_p * moment_up
    + slope_p * slope_p * pos_x_pos)
    + negative_factor * (slope_v * slope_v * moment_vv
    + 2 * slope_v * slope_n * moment_vn
    + slope_n * slope_n * neg_x_neg) as spread,
  slope_u * slope_u * moment_uu + slope_p * slope_p * pos_x_pos + slope_v * slope_v * moment_vv + slope_n * slope_n * neg_x_neg as spread_scale,
from `previous`

=== start
as (select
  `keys`, has_slope, reach,
  case when odds > 0 and (has_slope = 0 or min_positives < max_negatives and min_negatives < max_positives)
    then 0 else 200 end as rounds,
  mean as centre,
  case when odds > 0 then ln(odds) end as a, cast(1 - has_slope as double) as b, 0e0 as safe_a,
  cast(1 - has_slope as double) as safe_b, 1e300 as safe_loss, 0 as converged,
from `previous`
-- if calibration_tests
cross join (values (0), (1)) as kinds (has_slope)
-- if fit_platt
cross join (values (1)) as kinds (has_slope)

=== steps
as (select
  *,
-- for each of gap, x, y
  lag(@) over (partition by `keys` order by along asc) as @_before,
-- always
from `previous`

=== stretched
as not materialized (select
  *,
-- if metric_table
  exp(case
    when metric in ('auc', 'gini', 'average_precision', 'precision', 'recall', 'sensitivity', 'specificity', 'fpr', 'npv', 'accuracy', 'balanced_accuracy', 'f1', 'mcc', 'kappa', 'youden_j', 'lr_positive', 'lr_negative', 'flagged_rate', 'f_beta', 'expected_cost', 'brier', 'log_loss') then z
    when metric = 'ks' then (z + 0.7e0)
    end * case when reach > 40 then 40 else reach end) as stretch_low,
-- if no metric_table
  exp(z * case when reach > 40 then 40 else reach end) as stretch_low,
-- always
  exp(z * case when reach > 40 then 40 else reach end) as stretch_high,
from `previous`

=== stretches
as (select
  *,
  cast(floor((1 - coalesce((fn / nullif(n_positive, 0) + tn / nullif(n_negative, 0)) / 2,
    fn / nullif(n_positive, 0), tn / nullif(n_negative, 0), 1)) * (`points` - 1) + 1e-9) as bigint) as stretch,
  count(*) over (partition by `keys`) as curve_rows,
from `previous`

=== stretches of roc_crossings
as (select
  `keys`, along, side,
  case when side_before = 0 then 0 else x_start end as from_fpr,
  coalesce(lead(x_start) over (partition by `keys` order by along asc), 1) as to_fpr,
  case when side_before = 0 then 0 else y_start end as from_sensitivity,
  coalesce(lead(y_start) over (partition by `keys` order by along asc), 1) as to_sensitivity,
from `previous`
where (side <> side_before or leads = 1)

=== sums
as (select
  `keys`,
-- if no cluster
  sum(positives * lost_pos) as lost_pos, sum(positives) as n_positive,
  sum(negatives * lost_neg) as lost_neg, sum(negatives) as n_negative,
-- if table
  sum(positives) as positive_units, sum(negatives) as negative_units,
  sum(positives * lost_pos * lost_pos) as lost_pos_x_lost_pos,
  sum(negatives * lost_neg * lost_neg) as lost_neg_x_lost_neg,
-- for each of precise, past_gap if metric_table
  sum(positives * @_pos) as @_pos, sum(negatives * @_neg) as @_neg,
-- for each of flag, cost, brier, log_loss if metric_table and no sorting
  sum(positives * @_pos) as @_pos, sum(negatives * @_neg) as @_neg,
-- if metric_table
  sum(positives * unseen_pos) as unseen_pos,
  sum(negatives * unseen_neg) as unseen_neg,
-- if sorting or no cluster and no table
  sum(positives_cases) as positive_units,
  sum(negatives_cases) as negative_units,
  sum(positives_squares * lost_pos * lost_pos) as lost_pos_x_lost_pos,
  sum(positives_squares * lost_pos) as lost_pos_x_pos, sum(positives_squares) as pos_x_pos,
  sum(negatives_squares * lost_neg * lost_neg) as lost_neg_x_lost_neg,
  sum(negatives_squares * lost_neg) as lost_neg_x_neg, sum(negatives_squares) as neg_x_neg,
-- for each of precise, past_gap if metric_table
  sum(positives_squares * @_pos * @_pos) as @_pos_x_@_pos,
  sum(positives_squares * @_pos) as pos_x_@_pos,
  sum(negatives_squares * @_neg * @_neg) as @_neg_x_@_neg,
  sum(negatives_squares * @_neg) as neg_x_@_neg,
-- for each of flag, cost, brier, log_loss if metric_table and no sorting
  sum(positives_squares * @_pos * @_pos) as @_pos_x_@_pos,
  sum(positives_squares * @_pos) as @_pos_x_pos,
  sum(negatives_squares * @_neg * @_neg) as @_neg_x_@_neg,
  sum(negatives_squares * @_neg) as @_neg_x_neg,
-- if metric_table
  sum(positives_squares * unseen_pos * unseen_pos) as unseen_pos_x_unseen_pos,
  sum(positives_squares * unseen_pos) as pos_x_unseen_pos,
  sum(negatives_squares * unseen_neg * unseen_neg) as unseen_neg_x_unseen_neg,
  sum(negatives_squares * unseen_neg) as neg_x_unseen_neg,
-- if summary and no cluster
  sum(positives * (tp / nullif(tp + fp, 0))) as precision_sum,
  max(~gap_at~) as ks,
-- if sorting and no compare_groups and no compare_models or table
  max(n_missing) as n_missing,
-- if metric_table and no sorting
  max(case when score not between 0 and 1 then 1 else 0 end) as is_improper,
-- for each of lost_pos, n_positive, lost_neg, n_negative if cluster
  sum(@) as @,
-- for each of positive, negative if cluster
  cast(count(case when n_@ > 0 then 1 end) as double) as @_units,
-- if cluster
  cast(count(case when n_positive + n_negative > 0 then 1 end) as double) as units,
  sum(lost_pos * lost_pos) as lost_pos_x_lost_pos,
  sum(lost_pos * n_positive) as lost_pos_x_pos,
  sum(lost_pos * lost_neg) as lost_neg_x_lost_pos,
  sum(lost_pos * n_negative) as lost_pos_x_neg,
  sum(n_positive * n_positive) as pos_x_pos,
  sum(n_positive * lost_neg) as lost_neg_x_pos,
  sum(n_positive * n_negative) as neg_x_pos,
  sum(lost_neg * lost_neg) as lost_neg_x_lost_neg,
  sum(lost_neg * n_negative) as lost_neg_x_neg,
  sum(n_negative * n_negative) as neg_x_neg,
-- if cluster and summary
  sum(precision_sum) as precision_sum, max(ks) as ks,
-- for each of a, b if compare_models
  sum(positives * lost_pos_@) as lost_@,
-- if no sorting and no table or compare_models or compare_groups and sorting
  sum(n_missing) as n_missing,
-- for each of most_rows, is_unlike if model
  max(max(@)) over () as @,
-- always
from `previous`
group by `keys`

=== sums of calibration_curve
as (select
  `keys`, sum(positives) as n_positive, sum(negatives) as n_negative,
-- if no weights
  sum(positives) as positive_units, sum(negatives) as negative_units,
-- if weights
  sum(positives_cases) as positive_units,
  sum(negatives_cases) as negative_units,
-- always
  sum(positives_expected + negatives_expected) as expected,
-- if no strategy = uniform
  min(cast(score as double)) as min_score,
-- if strategy = uniform
  min(cast(lowest as double)) as min_score,
  max(cast(highest as double)) as max_score,
-- if strategy = quantile
  max(cast(top_score as double)) as max_score,
-- if calibration_curve
  sum(positives_if_positive + negatives_if_positive) as if_positive,
  sum(positives_if_negative + negatives_if_negative) as if_negative,
-- for each of cases, squares if weights
  sum(positives_@) as positive_@,
-- for each of cases, squares if weights
  sum(negatives_@) as negative_@,
-- if strategy = uniform
  sum(n_missing) as n_missing, min(min(fault)) over () as fault,
-- if strategy = quantile
  max(n_missing) as n_missing,
-- if calibration_tests
  max(cast(score as double)) as max_score,
-- always
from `previous`
group by `keys`

=== sums of metric_table_2
as (select
  `keys`,
  sum(positives * flag_pos) as flag_pos, sum(positives) as n_positive,
  sum(negatives * flag_neg) as flag_neg, sum(negatives) as n_negative,
-- for each of cost, brier, log_loss
  sum(positives * @_pos) as @_pos, sum(negatives * @_neg) as @_neg,
-- always
  sum(positives_cases) as positive_units,
  sum(negatives_cases) as negative_units,
  sum(positives_squares * flag_pos * flag_pos) as flag_pos_x_flag_pos,
  sum(positives_squares * flag_pos) as flag_pos_x_pos, sum(positives_squares) as pos_x_pos,
  sum(negatives_squares * flag_neg * flag_neg) as flag_neg_x_flag_neg,
  sum(negatives_squares * flag_neg) as flag_neg_x_neg, sum(negatives_squares) as neg_x_neg,
-- for each of cost, brier, log_loss
  sum(positives_squares * @_pos * @_pos) as @_pos_x_@_pos,
  sum(positives_squares * @_pos) as @_pos_x_pos,
  sum(negatives_squares * @_neg * @_neg) as @_neg_x_@_neg,
  sum(negatives_squares * @_neg) as @_neg_x_neg,
-- always
  max(case when score not between 0 and 1 then 1 else 0 end) as is_improper, sum(n_missing) as n_missing,
from `previous`
group by `keys`

=== sums of calibration_tests
as (select
  `keys`,
  sum(positives * expected_pos) as expected_pos, sum(positives) as n_positive,
  sum(negatives * expected_neg) as expected_neg, sum(negatives) as n_negative,
  sum(positives * spiegelhalter_pos) as spiegelhalter_pos,
  sum(negatives * spiegelhalter_neg) as spiegelhalter_neg, sum(positives) as positive_units,
  sum(negatives) as negative_units,
-- for each of expected, spiegelhalter
  sum(positives * @_pos * @_pos) as @_pos_x_@_pos,
  sum(negatives * @_neg * @_neg) as @_neg_x_@_neg,
-- always
  sum((positives + negatives) * power(1 - 2 * p, 2) * p * (1 - p)) as spiegelhalter_bend,
  sum((positives + negatives) * intercept_e / ((1 + intercept_e) * (1 + intercept_e))) as intercept_bend,
  sum((positives + negatives) * slope_e / ((1 + slope_e) * (1 + slope_e)) * (x - slope_centre) * (x - slope_centre)) as slope_bend,
-- for each of intercept, slope
  max(@_a) as @_a, max(@_b) as @_b, max(@_centre) as @_centre,
-- always
  sum(n_missing) as n_missing, min(min(fault)) over () as fault,
from `previous`
group by `keys`

=== tail
as (select
  `keys`,
  case when max(untested) = 0 then max(chi) end as hosmer_lemeshow, sqrt(max(chi)) as root,
  mod(max(freedom), 2) as is_odd,
  sum(case when 2 * term <= freedom and log_term > -700 then exp(log_term) else 0 end) as series,
from `previous`
group by `keys`

=== tails
as not materialized (select
  *, 3 / (3 + abs(z)) as t,
from `previous`

=== tails of calibration_curve
as not materialized (select
  *, 3 / (3 + abs(bin_z)) as t,
from `previous`

=== tails of calibration_tests
as not materialized (select
  *, 3 / (3 + abs(spiegelhalter_z)) as t,
from `previous`

=== tails of calibration_tests_2
as not materialized (select
  *, 3 / (3 + abs(root)) as t,
from `previous`

=== taken
as (select
  *,
  case when tp + fp <= k then 1 when tp + fp - positives - negatives >= k then 0
    else 1 - (tp + fp - k) / nullif(positives + negatives, 0) end as share,
from `previous`
cross join (select distinct unnest(`numbers k`) as k) as capacities

=== tally
as (select
  `keys`,
  sum(case when score is not null and actual_spelling is not null and predicted_spelling is not null
    then 0 else cases end) over (partition by `keys`) as n_missing,
  case when score is not null and actual_spelling is not null and predicted_spelling is not null then amount else 0 end as amount,
  case when actual_spelling in ('true', 'yes') then '1' when actual_spelling in ('false', 'no') then '0' else actual_spelling end as actual_class,
  regexp_replace(trim(cast(label as varchar)), '[.]0+(E0)?$', '') as actual_name,
  max(case when actual_spelling = '-1' then 1 else 0 end) over () as actual_has_minus,
  max(case when actual_spelling in ('0', 'false', 'no') then 1 else 0 end) over () as actual_has_zero,
  max(case when actual_spelling not in ('-1', '0', 'false', 'no', '1', 'true', 'yes') then 1 else 0 end) over () as actual_has_other,
  case when predicted_spelling in ('true', 'yes') then '1' when predicted_spelling in ('false', 'no') then '0' else predicted_spelling end as predicted_class,
  regexp_replace(trim(cast(predicted as varchar)), '[.]0+(E0)?$', '') as predicted_name,
  max(case when predicted_spelling = '-1' then 1 else 0 end) over () as predicted_has_minus,
  max(case when predicted_spelling in ('0', 'false', 'no') then 1 else 0 end) over () as predicted_has_zero,
  max(case when predicted_spelling not in ('-1', '0', 'false', 'no', '1', 'true', 'yes') then 1 else 0 end) over () as predicted_has_other,
from `previous`

=== terms
as not materialized (select
  *,
-- if no cluster
  (fp - negatives / 2) / nullif(n_negative, 0) as lost_pos,
  (n_positive - tp + positives / 2) / nullif(n_positive, 0) as lost_neg,
-- if metric_table
  coalesce(tp / nullif(tp + fp, 0), 0) + (gain_in_all - gain_above
    + positives * coalesce((1 - coalesce(tp / nullif(tp + fp, 0), 0)) / nullif(tp + fp, 0), 0)) as precise_pos,
  -(loss_in_all - loss_above + positives * coalesce(coalesce(tp / nullif(tp + fp, 0), 0) / nullif(tp + fp, 0), 0)) as precise_neg,
-- for each of pos, neg if metric_table
  case when score >= gap_score then 1 else 0 end as past_gap_@,
-- for each of pos, neg if metric_table and no sorting
  case when score >= (`sign` * `threshold`) then 1 else 0 end as flag_@,
-- if metric_table and no sorting
  case when case when score >= (`sign` * `threshold`) then 1 else 0 end = 1 then 0.0e0 else `cost_fn` end as cost_pos,
  case when case when score >= (`sign` * `threshold`) then 1 else 0 end = 1 then `cost_fp` else 0.0e0 end as cost_neg,
  case when positives > 0 and score between 0 and 1
    then (1 - cast(score as double)) * (1 - cast(score as double)) else 0 end as brier_pos,
  case when negatives > 0 and score between 0 and 1 then cast(score as double) * cast(score as double) else 0 end as brier_neg,
  case when positives > 0 and score between 0 and 1
    then -ln(case when cast(score as double) < 2.220446049250313e-16 then 2.220446049250313e-16 else cast(score as double) end) else 0 end as log_loss_pos,
  case when negatives > 0 and score between 0 and 1
    then -ln(case when 1 - cast(score as double) < 2.220446049250313e-16 then 2.220446049250313e-16 else 1 - cast(score as double) end) else 0 end as log_loss_neg,
-- if metric_table
  case when extra_weight > 0 and positives > 0
    then tp / nullif(tp + fp, 0) * extra_weight / (tp + fp + extra_weight) else 0 end as unseen_pos,
  0 as unseen_neg,
-- if cluster
  (fp - tied_negatives / 2) / nullif(n_negative, 0) as lost_pos,
  (n_positive - tp + tied_positives / 2) / nullif(n_positive, 0) as lost_neg,
-- always
from `previous`

=== terms of metric_table_2
as not materialized (select
  *,
-- for each of pos, neg
  case when score >= (`sign` * `threshold`) then 1 else 0 end as flag_@,
-- always
  case when case when score >= (`sign` * `threshold`) then 1 else 0 end = 1 then 0.0e0 else `cost_fn` end as cost_pos,
  case when case when score >= (`sign` * `threshold`) then 1 else 0 end = 1 then `cost_fp` else 0.0e0 end as cost_neg,
  case when positives > 0 and score between 0 and 1
    then (1 - cast(score as double)) * (1 - cast(score as double)) else 0 end as brier_pos,
  case when negatives > 0 and score between 0 and 1 then cast(score as double) * cast(score as double) else 0 end as brier_neg,
  case when positives > 0 and score between 0 and 1
    then -ln(case when cast(score as double) < 2.220446049250313e-16 then 2.220446049250313e-16 else cast(score as double) end) else 0 end as log_loss_pos,
  case when negatives > 0 and score between 0 and 1
    then -ln(case when 1 - cast(score as double) < 2.220446049250313e-16 then 2.220446049250313e-16 else 1 - cast(score as double) end) else 0 end as log_loss_neg,
from `previous`

=== terms of calibration_tests
as not materialized (select
  *, p as expected_pos, p as expected_neg,
  (1 - p) * (1 - 2 * p) as spiegelhalter_pos,
  -p * (1 - 2 * p) as spiegelhalter_neg,
from `previous`

=== terms of compare_models
as not materialized (select
  *,
-- for each of a, b
  (fp_@ - tied_negatives_@ / 2) / nullif(n_negative, 0) as lost_pos_@,
  (n_positive - tp_@ + tied_positives_@ / 2) / nullif(n_positive, 0) as lost_neg_@,
-- always
from `previous`

=== thinned
as (select
  *,
from `previous`
where (curve_rows <= `points` or score is null or place_up = 1 or (place_down = 1 and stretch > 0 and stretch < (`points` - 1)))

=== thresholds
as (select
  threshold,
  row_number() over (order by threshold asc nulls last) as place_up,
  row_number() over (order by threshold desc nulls last) as place_down,
from (select distinct unnest(`numbers thresholds`) as threshold) as listed

=== ties
as (select
  *,
  count(objective) over (partition by `keys`) as n_tied,
-- if table
  row_number() over (partition by `keys` order by fp asc nulls last, score asc nulls last) as tie_place,
-- if no table
  row_number() over (partition by `keys` order by fp_rows asc nulls last, score asc nulls last) as tie_place,
-- always
from `previous`
-- if no tuned
where (objective >= best - 1e-12 * (1 + abs(objective)) or (best is null and score is null and tp + fp = 0))
-- if tuned and no cost column and no leaderboard
where (objective >= best - 1e-12 * case when ~metric~ = 'cost' then (abs((tp * positive_factor) * `cost_tp`) + abs((fp * negative_factor) * `cost_fp`) + abs((tn * negative_factor) * `cost_tn`) + abs((fn * positive_factor) * `cost_fn`)) else 1 + abs(objective) end
-- if takes_models and tuned and no cost column
where (objective >= best - 1e-12 * (abs(tp * `cost_tp`) + abs(fp * `cost_fp`) + abs(tn * `cost_tn`) + abs(fn * `cost_fn`))
-- if cost column and takes_models
where (objective >= best - 1e-12 * (abs(tp_flag_cost) + abs(fp_flag_cost) + abs(tn_pass_cost) + abs(fn_pass_cost))
-- if cost column and no leaderboard
where (objective >= best - 1e-12 * case when ~metric_2~ = 'cost' then (abs((tp_flag_cost * positive_factor)) + abs((fp_flag_cost * negative_factor)) + abs((tn_pass_cost * negative_factor)) + abs((fn_pass_cost * positive_factor))) else 1 + abs(objective) end
-- if tuned
    or (best is null and score is null and tp + fp = 0))

=== totals
as (select
  `keys`,
-- for each of positive, negative if sorting and no multiclass_auc or table
  max(n_@) as n_@,
-- if no sorting and no table or multiclass_auc
  sum(positives) as n_positive, sum(negatives) as n_negative,
-- if no partial_auc
  sum(positives * (fp - negatives / 2)) as pairs_lost,
-- if min_sensitivity
  sum(negatives * case
    when errors_to <= (1 - `min_sensitivity`) then (1 - `min_sensitivity`) - (errors_from + errors_to) / 2
    when errors_from < (1 - `min_sensitivity`) then power((1 - `min_sensitivity`) - errors_from, 2) / (2 * (errors_to - errors_from))
    when errors_from >= (1 - `min_sensitivity`) then 0
-- if min_specificity
  sum(positives * case
    when errors_to <= (1 - `min_specificity`) then (1 - `min_specificity`) - (errors_from + errors_to) / 2
    when errors_from < (1 - `min_specificity`) then power((1 - `min_specificity`) - errors_from, 2) / (2 * (errors_to - errors_from))
    when errors_from >= (1 - `min_specificity`) then 0
-- if partial_auc
    end) as area_sum,
-- if summary
  sum(positives * (tp / nullif(tp + fp, 0))) as precision_sum,
  max(~gap_at~) as ks,
-- if sorting and no multiclass_auc or table
  max(n_missing) as n_missing,
-- if multiclass_auc
  sum(negatives_balanced) as other_classes,
  sum(positives * (fp_balanced - negatives_balanced / 2)) as balanced_lost,
-- if no sorting and no table or multiclass_auc
  sum(n_missing) as n_missing,
-- always
from `previous`
group by `keys`

=== totals of calibration_summary
as (select
  `keys`,
-- if no fit_platt
  sum(positives) as n_positive, sum(negatives) as n_negative,
-- if unlabelled
  sum(positives * (fp - negatives / 2)) as pairs_lost,
  sum(positives * (tp / nullif(tp + fp, 0))) as precision_sum,
-- if threshold
  `threshold` as threshold,
  sum(case when score >= (`sign` * `threshold`) then positives else 0 end) as tp,
  sum(case when score >= (`sign` * `threshold`) then 0 else positives end) as fn,
  sum(case when score >= (`sign` * `threshold`) then negatives else 0 end) as fp,
  sum(case when score >= (`sign` * `threshold`) then 0 else negatives end) as tn,
-- if calibration_summary
  sum(positives_brier + negatives_brier) as errors,
  abs(sum(positives_log_loss + negatives_log_loss)) as surprise,
  sum(abs(positives - positives_expected - negatives_expected)) as gaps,
-- always
  sum(n_missing) as n_missing, min(min(fault)) over () as fault,
-- if no fit_platt
from `previous`
-- if fit_platt
from sqlroc_cells
-- always
group by `keys`

=== totals of multiclass_summary
as (select
  `keys`, sum(tp + fn) as cases, sum(tp) as hits,
  sum((tp + fn) * (tp + fp)) as by_chance,
  sum(power(tp + fn, 2)) as actual_squares,
  sum(power(tp + fp, 2)) as predicted_squares,
  avg(tp / nullif(tp + fn, 0)) as mean_recall,
  (sum(coalesce(2 * tp / nullif((tp + fn) + (tp + fp), 0), 0))) / nullif(count(*), 0) as mean_f1,
  max(n_missing) as n_missing,
from `previous`
group by `keys`

=== training
as not materialized (select
  r.*, held_out,
-- if no fold
from sqlroc_dealt as r
-- if fold
from sqlroc_rows as r
-- always
join sqlroc_few_folds as f on r.group_1 is not distinct from f.group_1
where case when r.fold <> f.held_out then 1 else 0 end = 1

=== turns
as (select
  *,
from `previous`
where (positives > 0 or score is null or next_score is null)

=== turns of score_drift
as not materialized (select
  *,
  case when is_reference = 1 or score is null then 0
    else case when reached >= own_to then 1 else -1 end + case when next_share is null then 0 when next_share <= own_to then 1 else -1 end end as turn,
from `previous`

=== values
as not materialized (select
  *,
  abs(1 - lost_pos / nullif(n_positive, 0)) as value,
from `previous`

=== values of metric_table
as not materialized (select
  *,
  case
    when metric = 'auc' then abs(1 - lost_pos / nullif(n_positive, 0))
    when metric = 'gini' then 2 * abs(1 - lost_pos / nullif(n_positive, 0)) - 1
    when metric = 'average_precision' then (precise_pos + precise_neg) / nullif(n_positive, 0)
    when metric = 'ks' then abs(past_gap_pos / nullif(n_positive, 0) - past_gap_neg / nullif(n_negative, 0))
-- for each of precision, recall, sensitivity, specificity, fpr, npv, accuracy, balanced_accuracy, f1, mcc, kappa, youden_j, lr_positive, lr_negative, flagged_rate
    when metric = '@' then sqlroc.@(flag_pos, flag_neg, (n_negative - flag_neg), (n_positive - flag_pos))
-- always
    when metric = 'f_beta' then sqlroc.f_beta(flag_pos, flag_neg, (n_negative - flag_neg), (n_positive - flag_pos), `beta`)
    when metric = 'expected_cost' then (cost_pos + cost_neg) / nullif(n_positive + n_negative, 0)
-- for each of brier, log_loss
    when metric = '@' then (@_pos + @_neg) / nullif(n_positive + n_negative, 0)
-- always
    end as value,
  case when term = 'precise' then power(unseen_pos / nullif(n_positive, 0), 2) else 0 end as doubt,
from `previous`
cross join (select * from sqlroc_input_metrics join (values ('auc', 'lost'),
    ('gini', 'lost'),
    ('average_precision', 'precise'),
    ('ks', 'past_gap'),
-- for each of precision, recall, sensitivity, specificity, fpr, npv, accuracy, balanced_accuracy, f1, mcc, kappa, youden_j, lr_positive, lr_negative, flagged_rate, f_beta
    ('@', 'flag'),
-- always
    ('expected_cost', 'cost'),
    ('brier', 'brier'),
    ('log_loss', 'log_loss')) as terms (metric, term) using (metric)) as metrics
where (coalesce(any_improper, 0) = 0 or term not in ('brier', 'log_loss'))

=== variance
as not materialized (select
  *,
  case when spread > 1e-12 * (spread_scale) then spread when spread is not null then 0 end as variance,
  sqlroc_internal.critical_z(`confidence`) as z,
from `previous`

=== weight_ratio
as (select
  *,
  coalesce(nullif(sum((n_negative * positive_cases) / nullif(positive_cases + negative_cases, 0)) over (partition by `keys`), 0)
    / nullif(sum((n_positive * negative_cases) / nullif(positive_cases + negative_cases, 0)) over (partition by `keys`), 0), 1) as weight_ratio,
from `previous`

=== whole_curve
as materialized (select
  *,
from `previous`

=== wilson
as not materialized (select /* Wilson's interval. */
  *,
-- for each of low, high if no table
  sqlroc_internal.wilson_@(tp, fp, z, precision_margin, precision_hit_weight, precision_miss_weight, 1) as precision_@,
-- for each of low, high if no table
  sqlroc_internal.wilson_@(tp, fn, z, recall_margin, recall_hit_weight, recall_miss_weight, 1) as recall_@,
-- for each of low, high if no table
  sqlroc_internal.wilson_@(tn, fp, z, specificity_margin, specificity_hit_weight, specificity_miss_weight, 1) as specificity_@,
-- for each of low, high if no table
  sqlroc_internal.wilson_@(fp, tn, z, fpr_margin, fpr_hit_weight, fpr_miss_weight, 1) as fpr_@,
-- for each of low, high if no table
  sqlroc_internal.wilson_@(tn, fn, z, npv_margin, npv_hit_weight, npv_miss_weight, 1) as npv_@,
-- for each of accuracy, flagged_rate if no table
  sqlroc_internal.wilson_low(@_hits, @_misses, z, @_margin, @_hit_weight, @_miss_weight, 1) as @_low,
  sqlroc_internal.wilson_high(@_hits, @_misses, z, @_margin, @_hit_weight, @_miss_weight, 1) as @_high,
-- for each of low, high if table
  sqlroc_internal.wilson_@(tp, fp, z, precision_margin, 1, 1, 1) as precision_@,
-- for each of low, high if table
  sqlroc_internal.wilson_@(tp, fn, z, recall_margin, 1, 1, 1) as recall_@,
-- for each of low, high if table
  sqlroc_internal.wilson_@(tn, fp, z, specificity_margin, 1, 1, 1) as specificity_@,
-- for each of low, high if table
  sqlroc_internal.wilson_@(fp, tn, z, fpr_margin, 1, 1, 1) as fpr_@,
-- for each of low, high if table
  sqlroc_internal.wilson_@(tn, fn, z, npv_margin, 1, 1, 1) as npv_@,
-- for each of accuracy, flagged_rate if table
  sqlroc_internal.wilson_low(@_hits, @_misses, z, @_margin, 1, 1, 1) as @_low,
  sqlroc_internal.wilson_high(@_hits, @_misses, z, @_margin, 1, 1, 1) as @_high,
-- always
from `previous`

=== wilson of metric_table
as not materialized (select /* Wilson's interval. */
  *,
-- for each of low, high
  sqlroc_internal.wilson_@(share_hits, share_misses, z, share_margin, share_hit_weight, share_miss_weight, 1) as share_@,
-- always
from `previous`

=== wilson of calibration_curve
as not materialized (select /* Wilson's interval. */
  *,
-- for each of low, high if no weights
  sqlroc_internal.wilson_@(n_positive, n_negative, z, rate_margin, 1, 1, 1) as rate_@,
-- for each of low, high if weights
  sqlroc_internal.wilson_@(n_positive, n_negative, z, rate_margin, bin_weight, rate_miss_weight, 1) as rate_@,
-- always
from `previous`

=== with_missing
as (select
  `keys`,
  case when counted = 1 then score end as score,
-- for each of positives, negatives, positives_cases, negatives_cases, positives_squares, negatives_squares, n_missing
  sum(counted * @) as @,
-- always
from `previous`
group by `keys`, case when counted = 1 then score end

=== with_thresholds
as (select
  `keys`, score, positives, negatives,
-- if confidence
  positives_squares, negatives_squares,
-- always
  positives_rows, negatives_rows,
-- for each of flag, pass if cost column
  positives_@_cost, negatives_@_cost,
-- always
  n_missing,
-- if decision_curve
  fault,
-- always
  null as threshold, null as is_listed,
from sqlroc_per_score
union all select
  `keys`,
  case when threshold is not null then cast(case when `sign` > 0 then place_up else place_down end as bigint) end, 0,
  0, 0, 0, 0,
-- if cost column or confidence
  0, 0,
-- if cost column
  0, 0,
-- if confidence and cost column
  0, 0,
-- if decision_curve
  null,
-- always
  threshold, 1,
from `previous` cross join (select distinct `keys` from sqlroc_per_score) as curves

=== z
as not materialized (select
  *,
  case when difference_variance = 0 and abs(difference) < 1e-12 then 0
    else difference / sqrt(nullif(difference_variance, 0)) end as z,
from `previous`

$sql$;

create macro sqlroc_internal.phrases() as $sql$
=== cleared
((n_negative - flag_neg) + (n_positive - flag_pos))

=== cut_of
(case model `cases sign` end * (case model `cases threshold` end))

=== cut_of_2
((`each sign`)[model] * ((`each threshold`)[model]))

=== gap_at
abs(tp / nullif(n_positive, 0) - fp / nullif(n_negative, 0))

=== is_flagged_row
score >= (case model `cases sign` end * (case model `cases threshold` end)) or score is not null and ((case model `cases sign` end * score) = case model `cases threshold` end
    or (case model `cases sign` end * score) = sqlroc_internal.as_single(case model `cases threshold` end)
    or (score is null and case model `cases threshold` end is null and tp + fp = 0))

=== metric
case when `text metric` is not null then `text metric` when `cost_fn` is not null then 'cost' when `min_recall` is not null then 'specificity' when `min_npv` is not null then 'specificity' when `min_precision` is not null then 'recall' when `min_specificity` is not null then 'recall' when `max_flagged` is not null then 'recall' when `max_flagged_rate` is not null then 'recall' else 'youden_j' end

=== metric_2
case when `text metric` is not null then `text metric` when 1 is not null then 'cost' when `min_recall` is not null then 'specificity' when `min_npv` is not null then 'specificity' when `min_precision` is not null then 'recall' when `min_specificity` is not null then 'recall' when `max_flagged` is not null then 'recall' when `max_flagged_rate` is not null then 'recall' else 'youden_j' end

=== number_or_null
case when (isfinite(try_cast(`column score` as double)) or isinf(try_cast(`column score` as double)))
    then cast(`column score` as double) end

=== number_or_null_2
case when (isfinite(try_cast(weight as double)) or isinf(try_cast(weight as double)))
    then cast(weight as double) end

=== over
over (partition by `keys` order by score desc nulls first rows unbounded preceding)

=== over_2
over (partition by `keys` order by score desc nulls first, is_listed asc nulls first rows unbounded preceding)

=== over_3
over (partition by `keys` order by score desc nulls first)

=== over_4
over (partition by `keys` order by score desc range unbounded preceding)

=== over_5
over (partition by `keys` order by score desc range current row)

=== spelling
nullif(nullif(lower(regexp_replace(trim(cast(label as varchar)), '[.]0+(E0)?$', '')), ''), 'nan')

=== spelling_2
nullif(nullif(lower(regexp_replace(trim(cast((`list score`)[model] as varchar)), '[.]0+(E0)?$', '')), ''), 'nan')

=== total_cost
((tp * positive_factor) * `cost_tp` + (fp * negative_factor) * `cost_fp` + (tn * negative_factor) * `cost_tn` + (fn * positive_factor) * `cost_fn`)

=== total_cost_2
((tp_flag_cost * positive_factor) + (fp_flag_cost * negative_factor) + (tn_pass_cost * negative_factor) + (fn_pass_cost * positive_factor))

=== total_cost_3
(tp * `cost_tp` + fp * `cost_fp` + tn * `cost_tn` + fn * `cost_fn`)

=== total_cost_4
(tp_flag_cost + fp_flag_cost + tn_pass_cost + fn_pass_cost)

$sql$;

-- 3. Recipes.

create macro sqlroc_internal.recipes() as $sql$
=== opening
-- for each of slice_by, time, every, rolling if @ and calibrate
sqlroc: @ cannot be used with this macro: a row has one fit.
-- for each of label, positive, positives, negatives, weighted, tp, fp, tn, fn, count, weight, cluster, id, direction, plan if @ and calibrate
sqlroc: @ cannot be used with this macro: it only applies a fit to each row.
-- for each of tp, fp, tn, fn if @ and calibration_curve or @ and calibration_summary or @ and calibration_tests or @ and fit_isotonic or @ and fit_platt or @ and compare_models or @ and lift_table or @ and score_counts or @ and estimated_metrics or @ and score_drift or @ and weak_slices or @ and at_capacity or @ and cross_validated_threshold
sqlroc: @ cannot be used with this macro: it needs the score of each case, which counts per threshold do not hold.
-- for each of levels if @ and calibration_curve or @ and calibration_summary or @ and calibration_tests or @ and fit_platt or @ and estimated_metrics
sqlroc: @ cannot be used with this macro: it needs the scores' values, and not only their order.
-- for each of levels, direction if @ and multiclass_summary
sqlroc: @ cannot be used with this macro: it compares each row's scores.
-- for each of levels if @ and decision_curve
sqlroc: @ cannot be used with this macro: it needs probabilities.
-- for each of cluster if @ and score_counts
sqlroc: @ cannot be used with this macro: counts would lose it. Put that column in group_by, and pass it as cluster when you read them back.
-- for each of label, positive if @ and estimated_metrics
sqlroc: @ cannot be used with this macro: it needs no outcomes.
-- for each of label, positive, cluster if @ and score_drift
sqlroc: @ cannot be used with this macro: it needs no outcomes, and gives no interval.
-- for each of threshold, beta, confidence, prevalence, cost_fn, cost_fp, direction, levels if @ and predicted
sqlroc: @ cannot be used with predicted.
-- if no score and no predicted
sqlroc: score is needed: the column of scores.
-- if no label and no counts and no table and no unlabelled or label and counts or label and table or counts and table
sqlroc: give the outcomes in one way: label; or positives and negatives; or tp, fp, tn and fn.
-- for each of positive, count, id, predicted if counts and @ or table and @
sqlroc: @ cannot be used with a table of counts.
-- for each of weight, cluster, digits, slice_by, rolling if table and @
sqlroc: @ cannot be used with counts per threshold.
-- if weighted and no counts or weighted and weight
sqlroc: weighted reads back a table from score_counts: it needs positives and negatives, and no weight.
-- if counts and by_class
sqlroc: label is needed: multiclass_auc counts single cases.
-- if positive and by_class
sqlroc: positive cannot be used where there may be more than two classes.
-- for each of every, rolling if @ and no time
sqlroc: @ cannot be used without time.
-- if id and no model
sqlroc: id cannot be used without model.
-- if levels and digits
sqlroc: digits cannot be used with levels.
-- if cost_fn and no cost_fp or cost_fp and no cost_fn or gains and no cost_fn
sqlroc: cost_fn and cost_fp go together.
-- for each of score, group_by, slice_by, levels if repeated @ and no score mapping
sqlroc: @ lists a value twice.
-- if cross_validated_threshold and counts and no fold or cross_validated_threshold and count and no fold
sqlroc: folds deals out single cases, and these rows each stand for several. Pass a column as fold.
-- if compare_models and listed and no several score
sqlroc: compare_models needs 2 to 30 models: list their columns in score, or pass model.
-- if roc_crossings and listed and no several score
sqlroc: roc_crossings needs 2 to 30 models: list their columns in score, or pass model.
-- if by_class and listed and no score mapping or by_class and listed and no several score
sqlroc: multiclass_auc needs score as a mapping from each class to its column.
-- for each of direction, threshold if @ mapping and no listed and no model
sqlroc: @ is a mapping, which needs several models.
-- if compare_metrics or weak_slices
sqlroc: the installed macros do not take this macro. Python, dbt and the command do.
-- if resamples
sqlroc: the installed macros do not take resamples. Python, dbt and the command do.
-- if digits and no score_counts
sqlroc: the installed macros do not take digits, except in score_counts. Python, dbt and the command do.
-- if levels and threshold or levels and shows_scores or levels and listed
sqlroc: the installed macros do not take levels where there are thresholds or several scores. Python, dbt and the command do.
-- if cluster and no roc_auc and no summary
sqlroc: the installed macros do not take cluster here. Python, dbt and the command do.
-- if cluster and weighted
sqlroc: the installed macros do not take cluster with weighted. Python, dbt and the command do.
-- if estimated_metrics and fit or estimated_metrics and tuned
sqlroc: the installed macros do not take fit or costs here. Python, dbt and the command do.
-- if calibration_tests and weights
sqlroc: the installed macros do not take weights here. Python, dbt and the command do.
-- if score_drift and rolling
sqlroc: the installed macros do not take rolling here. Python, dbt and the command do.
-- if model and no takes_models
sqlroc: the installed macros do not take model here: put its column in group_by. Python, dbt and the command do.
-- if multiclass_summary and no predicted
sqlroc: the installed macros do not take score here. Python, dbt and the command do.
-- if any_metric and table
sqlroc: the installed macros do not take counts per threshold here. Python, dbt and the command do.
-- if any_metric and gains
sqlroc: the installed macros do not take cost_tp or cost_tn here. Python, dbt and the command do.
-- if any_metric and min_specificity or any_metric and min_sensitivity
sqlroc: the installed macros do not take a partial AUC here. Python, dbt and the command do.
-- if any_metric and cost column or any_metric and threshold column
sqlroc: the installed macros do not take a column of costs or thresholds here. Python, dbt and the command do.
-- if no gives_rows
input_source
input_arguments
input_labels
input_totals
input_checked
-- if no gives_rows and no counts
input_classes
-- if counts
input_classes of counts
-- if no gives_rows
input_cases
-- if periods and rolling
input_dated
input_per_window
-- if slice_by
input_slices
-- if no gives_rows
input_rows
input
-- if listed
input_models
input_pairs
-- if any_metric
input_allowed
input_metrics

=== closing
-- if gives_rows
shown of rows
-- if no gives_rows
shown

=== facts
-- if metric_table or compare_metrics or weak_slices
any_metric
-- if compare_metrics or compare_models or leaderboard or roc_crossings
takes_models
-- if calibrate
gives_rows
-- if calibrate or estimated_metrics or score_drift
unlabelled
-- if fit_isotonic or leaderboard or cost_curve or decision_curve or lift_table or pr_curve or roc_curve or score_counts or threshold_metrics or best_threshold or confusion_matrix or cross_validated_threshold or decision_bands
shows_scores
-- if positives or negatives
counts
-- if tp or fp or tn or fn
table
-- if weight or weighted
weights
-- if count or weight or positives
amounts
-- if no plan = group and no cluster and no tp and no count and no weight and no positives and no group_by and no time and no slice_by or roc_auc and no plan = group and no cluster and no tp and no count and no weight and no positives or roc_auc and no plan = group and no cluster and no tp and no group_by and no time and no slice_by or summary and no plan = group and no cluster and no tp and no count and no weight and no positives or summary and no plan = group and no cluster and no tp and no group_by and no time and no slice_by
sorting
-- if time and no score_drift
periods
-- if group_by or time and no score_drift or slice_by
groups
-- if several group_by or time and no score_drift or slice_by
nested
-- if compare_metrics and no model or compare_models and no model or leaderboard and no model or roc_crossings and no model or multiclass_auc and score or multiclass_summary and score
listed
-- if predicted or multiclass_auc or multiclass_summary
by_class
-- if metric or beta or prevalence or min_recall or min_npv or min_precision or min_specificity or max_flagged or max_flagged_rate or cost_fn or cost_fp
tuned
-- if cost_tp and no cost_tp = 0 and no cost_tp = 0.0 or cost_tn and no cost_tn = 0 and no cost_tn = 0.0
gains
-- if cost_fn column or cost_fp column or cost_tp column or cost_tn column
cost column

=== metric_table
rows
snapped
-- for each of folded, totals, sorted, buffered, streamed, steps, with_empty_step, running, restored if sorting
sort_@
-- if no sorting
per_score
running of metric_table
-- always
precision_slopes
over_curve
at_gap
terms
sums
-- if sorting
outcomes
cases
terms_2 of metric_table_2
sums_2 of metric_table_2
counted_again
all_sums
checked of metric_table
-- for each of judged, values, slopes, spread
@ of metric_table
-- always
variance
reach
stretched
-- for each of proportions, margins, wilson
@ of metric_table
-- always
intervals
result of metric_table

=== partial_auc
rows
-- for each of folded, totals, sorted, buffered, streamed, steps, with_empty_step, running, restored if sorting
sort_@
-- if table
neighbours
checked
curve
-- if no sorting and no table
per_score
running of metric_table
-- always
spans
totals
areas
result of metric_table
-- if min_sensitivity and min_specificity or no min_sensitivity and no min_specificity
sqlroc: partial_auc needs one of min_specificity and min_sensitivity.

=== roc_auc
rows
-- if no sorting and no table
per_score
-- if no cluster and no sorting and no table or cluster and no confidence
running of metric_table
-- if sorting
sort_folded
sort_totals
sort_sorted
sort_buffered
sort_streamed
sort_steps
-- if sorting and no groups
sort_with_empty_step
-- if groups and sorting
sort_offsets
-- if sorting
sort_running
-- if sorting and no groups or confidence and sorting
sort_restored
-- if table
neighbours
checked
curve
-- if no confidence
totals
-- if cluster and confidence
ranked
-- if confidence
terms
-- if cluster and confidence
per_cluster
-- if confidence
sums
values
slopes
spread
variance
reach
stretched
-- always
result of roc_auc

=== summary
rows
-- if no sorting and no table
per_score
-- if no cluster and no sorting and no table or cluster and no confidence
running of metric_table
-- if sorting
sort_folded
sort_totals
sort_sorted
sort_buffered
sort_streamed
sort_steps
-- if sorting and no groups
sort_with_empty_step
-- if groups and sorting
sort_offsets
-- if sorting
sort_running
-- if sorting and no groups or confidence and sorting
sort_restored
-- if table
neighbours
checked
curve
-- if no confidence
totals
-- if cluster and confidence
ranked
-- if confidence
terms
-- if cluster and confidence
per_cluster
-- if confidence
sums
values
slopes
spread
variance
reach
stretched
-- always
result of roc_auc

=== calibrate
fit of calibrate
-- if method = isotonic
blocks
-- if method = platt
counted_fits
-- always
map
new
result of calibrate
-- if no fit
sqlroc: fit is needed: the table that fit_isotonic or fit_platt gave.
-- if no method = isotonic and no method = platt
sqlroc: method must be one of isotonic, platt, not '`name method`'.

=== calibration_curve
rows of calibration_curve
-- if strategy = uniform
folded
per_bin
-- if strategy = quantile
per_score
running
checked of calibration_curve
opened
curve of calibration_curve
-- always
binned
sums of calibration_curve by bin
-- if strategy = uniform
checked of calibration_curve
-- if weights
weight_ratio
bin_weights
-- always
level
-- if weights
proportions of calibration_curve
-- always
margins of calibration_curve
wilson of calibration_curve
bin_tests
tails of calibration_curve
p_values
result of calibration_curve
-- if edges and strategy = quantile
sqlroc: strategy cannot be used with edges.
-- if no strategy = quantile and no strategy = uniform
sqlroc: strategy must be one of uniform, quantile, not '`name strategy`'.

=== calibration_summary
rows of calibration_curve
folded
per_bin of calibration_summary
totals of calibration_summary
result of metric_table

=== calibration_tests
rows of calibration_curve
per_score
cells
scales
start
fit
lines
fitted
linear
decayed
terms of calibration_tests
sums of calibration_tests
checked of calibration_curve
errors
margins of calibration_tests
tails of calibration_tests
p_values
ranked
expected
binned of calibration_tests
sums_2 of calibration_curve by bin
bin_tests
chi_squared
powers
series
tail
-- for each of tails, p_values
@_2 of calibration_tests_2
-- always
hosmer_lemeshow
all_tests
result of calibration_tests

=== fit_isotonic
rows
-- if sorting
sort_folded
sort_totals
sort_sorted
sort_buffered
sort_streamed
sort_steps
sort_running
sort_restored
-- if no sorting
per_score
running
opened
-- always
curve of fit_isotonic
turns
pruned of fit_isotonic
pruned_2
pruned_3
pruned_4
pruned_5
pruned_6 of fit_isotonic_6
hull
blocks of fit_isotonic
result of fit_isotonic

=== fit_platt
rows
per_score
cells of fit_platt
scales
start
fit
totals of calibration_summary
maps
result of metric_table

=== classification_report
rows
-- if no table
folded
-- if predicted
spelt
tally
binary
keyed
sides
named
judged
classes_checked
-- if table
neighbours
checked
curve
paired of classification_report
found
checked_2 of classification_report_2
-- if threshold and no table
per_score
matrix of classification_report
class_names
-- always
per_class
kinds
report
result of classification_report
-- if predicted and threshold and no table or no predicted and no threshold
sqlroc: classification_report needs either predicted, or score and threshold.
-- if predicted and table
sqlroc: predicted cannot be used with a table of counts.
-- if table and threshold column
sqlroc: threshold cannot be a column with counts per threshold.

=== multiclass_auc
rows
labels
keyed of multiclass_auc
class_sizes
named of multiclass_auc
placed
per_class of multiclass_auc
-- for each of per_score, running
@ of multiclass_auc by model
-- always
totals by model
areas of multiclass_auc
kinds
report of multiclass_auc
result of multiclass_auc
-- if table
sqlroc: counts per threshold describe one score; stack several tables and pass model.

=== multiclass_summary
rows
folded
spelt
tally
binary
keyed
sides
named
judged
classes_checked
per_class
totals of multiclass_summary
result of multiclass_summary
-- if table
sqlroc: predicted cannot be used with a table of counts.

=== compare_groups
rows
-- if table
neighbours by side
checked
curve by side
-- if no table
per_score by side
running of metric_table by side
-- always
terms
sums by side
values
slopes
spread
variance
reach
stretched
numbered of compare_groups
others by side
few_others
paired of compare_groups
sides of compare_groups by a, b, place_a, place_b
differences
z
tails
p_values
scaled
holm
result of compare_groups
-- if no between
sqlroc: between is needed: column whose values are compared.

=== compare_models
rows
-- if listed
read_once
pairs
shared
per_score by a, b
running by a, b
opened by a, b
curve of fit_isotonic
side_b
per_score_2 by a, b
running_2 by a, b
opened_2 by a, b
curve_2 of fit_isotonic
outcomes
cases by a, b
ranked of compare_models
-- if model
per_case by model
numbered
others by model
few_others
paired of compare_groups
pair_cells by a, b, place_a, place_b
ranked of compare_models by a, b, place_a, place_b
-- always
terms of compare_models
gaps
-- if listed
sums by a, b
-- if model
sums by a, b, place_a, place_b
-- always
slopes
spread
differences
z
tails
p_values
scaled
holm
result of compare_groups
-- if model and no id
sqlroc: id is needed: the column that pairs the models' rows.

=== leaderboard
rows
-- if table
neighbours by model
-- if model and threshold and no table
snapped by model
-- if id
outcomes of leaderboard
by_id
shared of leaderboard by model
-- if listed
per_model
-- if listed and threshold
snapped
-- if no table
per_score by model
running by model
-- if id or table
checked
-- if table
curve by model
-- if no table
opened by model
curve
-- if tuned or no threshold
whole_curve
-- always
areas of leaderboard by model
-- if tuned or no threshold
objective of leaderboard
best by model
ties by model
chosen of leaderboard by model
best_rows
models
-- if table and threshold
checked_2 of classification_report_2
-- always
measured by model
result of leaderboard
-- if threshold column and no table
sqlroc: threshold must be a number here, or one per model. confusion_matrix takes a column.
-- if listed and table
sqlroc: counts per threshold describe one score; stack several tables and pass model.
-- if threshold column and no id
sqlroc: threshold cannot be a column with counts per threshold.
-- if cost column and table and no id
sqlroc: cost_tp cannot be a column with a table of counts: its rows are not single cases.
-- if id and table
sqlroc: id cannot be used with a table of counts.

=== roc_crossings
rows
-- if id
per_case by model
-- if model and no id and no table
per_score by model
running by model
opened by model
curve
-- if table
neighbours by model
checked
curve by model
-- if model
numbered
others by model
few_others
paired of compare_groups
-- if id
pair_cells by a, b, place_a, place_b
-- if listed
pairs
shared
-- if listed or id
sides of roc_crossings
own_scores
-- for each of per_score, running if id
@ by a, b, place_a, place_b, pair_side
-- if id
checked
opened by a, b, place_a, place_b, pair_side
-- for each of per_score, running, opened if listed
@ by a, b, pair_side
-- if listed or id
curve
-- for each of segments, headed, corners, covered if model
@ by a, b, place_a, place_b
-- if model
gaps of roc_crossings by a, b, place_a, place_b
-- for each of steps, leads if model
@ by a, b, place_a, place_b
-- if model
stretches of roc_crossings by a, b, place_a, place_b
-- if listed
segments by a, b
headed by a, b
corners by a, b
covered by a, b
gaps of roc_crossings by a, b
steps by a, b
leads by a, b
stretches of roc_crossings by a, b
-- always
result of roc_crossings
-- if listed and table
sqlroc: counts per threshold describe one score; stack several tables and pass model.
-- if id and table
sqlroc: id cannot be used with a table of counts.

=== cost_curve
rows
-- if table
neighbours
checked
-- if sorting and no cost column and no thresholds
sort_folded
sort_totals
sort_sorted
sort_buffered
sort_streamed
sort_steps
sort_running
sort_restored of cost_curve
-- if thresholds and no table
folded
-- if cost column or no sorting and no table or sorting and thresholds
per_score
-- if thresholds and no table
thresholds
with_thresholds
-- if cost column or no sorting and no table or sorting and thresholds
running
-- if cost column and no thresholds or no sorting and no table and no thresholds
opened
-- always
curve
-- if points
stretches
candidates
thinned
-- if table and thresholds
thresholds
paired
found
checked_2 of classification_report_2
-- always
restated
result of cost_curve
-- if no tuned
sqlroc: cost_fn is needed: cost of a missed positive: a number or a column.
-- if points and thresholds and no table or points and thresholds and no cost column
sqlroc: points cannot be used with thresholds: one thins the full curve, the other lists its rows.
-- if cost column and table
sqlroc: cost_tp cannot be a column with a table of counts: its rows are not single cases.

=== decision_curve
rows
-- if no table
folded
per_score
thresholds
with_thresholds
running
-- if table
neighbours
-- always
checked of calibration_curve
curve
-- if table
thresholds
paired
found
checked_2 of classification_report_2
-- always
odds
result of cost_curve

=== lift_table
rows
-- if edges
folded
-- if edges or no sorting
per_score
running
-- if sorting and no edges
sort_folded
sort_totals
sort_sorted
sort_buffered
sort_streamed
sort_steps
sort_running
sort_restored
-- if no edges and no sorting
opened
-- if no edges
curve of fit_isotonic
-- always
bins
result of lift_table

=== pr_curve
rows
-- if table
neighbours
checked of calibration_curve
-- if sorting and no thresholds
sort_folded
sort_totals
sort_sorted
sort_buffered
sort_streamed
sort_steps
sort_running
sort_restored of cost_curve
-- if thresholds and no table
folded
-- if no sorting and no table or sorting and thresholds
per_score
-- if thresholds and no table
thresholds
with_thresholds
-- if no sorting and no table or sorting and thresholds
running
-- if no sorting and no table and no thresholds
opened
-- always
curve
-- if points
stretches
candidates
thinned
-- if table and thresholds
thresholds
paired
found
checked_2 of classification_report_2
-- always
result of cost_curve
-- if points and thresholds
sqlroc: points cannot be used with thresholds: one thins the full curve, the other lists its rows.

=== roc_curve
rows
-- if table
neighbours
checked of calibration_curve
-- if sorting and no thresholds
sort_folded
sort_totals
sort_sorted
sort_buffered
sort_streamed
sort_steps
sort_running
sort_restored of cost_curve
-- if thresholds and no table
folded
-- if no sorting and no table or sorting and thresholds
per_score
-- if thresholds and no table
thresholds
with_thresholds
-- if no sorting and no table or sorting and thresholds
running
-- if no sorting and no table and no thresholds
opened
-- always
curve
-- if points
stretches
candidates
thinned
-- if table and thresholds
thresholds
paired
found
checked_2 of classification_report_2
-- always
result of cost_curve
-- if points and thresholds
sqlroc: points cannot be used with thresholds: one thins the full curve, the other lists its rows.

=== score_counts
rows of calibration_curve
-- if decimals or digits
scaled of score_counts
nearest
-- if digits
far
-- if decimals or digits
rounded
folded
-- always
per_score
-- if weights
copies
with_missing
-- always
result of score_counts
-- if decimals and digits
sqlroc: decimals cannot be used with digits.

=== threshold_metrics
rows
-- if table
neighbours
checked
-- if sorting and no cost column and no thresholds
sort_folded
sort_totals
sort_sorted
sort_buffered
sort_streamed
sort_steps
sort_running
sort_restored of cost_curve
-- if thresholds and no table
folded
-- if no sorting and no table or cost column or sorting and thresholds
per_score
-- if thresholds and no table
thresholds
with_thresholds
-- if no sorting and no table or cost column or sorting and thresholds
running
-- if no sorting and no table and no thresholds or cost column and no thresholds
opened
-- always
curve
-- if confidence and table and no thresholds
listed
-- if points
stretches
candidates
thinned
-- if table and thresholds
thresholds
paired
found
checked_2 of classification_report_2
-- if tuned
restated
-- if confidence
level
proportions
margins
wilson
slopes of threshold_metrics
spread of threshold_metrics
ratio_margins
ratios
-- always
result
-- if points and thresholds and no table or points and thresholds and no cost column
sqlroc: points cannot be used with thresholds: one thins the full curve, the other lists its rows.
-- if cost column and table
sqlroc: cost_tp cannot be a column with a table of counts: its rows are not single cases.

=== estimated_metrics
rows
-- if threshold
snapped
-- always
chances
per_score of estimated_metrics
running of metric_table
totals of calibration_summary
result
-- if no method = isotonic and no method = platt
sqlroc: method must be one of isotonic, platt, not '`name method`'.
-- if threshold column
sqlroc: threshold must be a number here, or one per model.

=== score_drift
rows
-- for each of per_score, cells if no time
@ of score_drift by is_reference
-- for each of per_score, cells if time
@ of score_drift by period, is_reference
-- always
ranked of score_drift
running of score_drift
shares
turns of score_drift
parts
looked_up
bins of score_drift
beside_bin
beside_reference
checked of score_drift
periods
result of score_drift
-- if no reference
sqlroc: reference is needed: sQL condition that picks the reference rows.

=== at_capacity
rows
-- if per
per_score by per
running by per
-- if value and no per or no per and no sorting
per_score
running
-- if value
checked of at_capacity
-- if per
opened by per
-- if sorting and no per and no value
sort_folded
sort_totals
sort_sorted
sort_buffered
sort_streamed
sort_steps
sort_running
sort_restored
-- if value and no per or no per and no sorting
opened
-- always
curve
taken
pooled
result of at_capacity
-- if no k
sqlroc: k is needed: how many cases can be flagged: a number or a list.

=== best_threshold
rows
-- if table
neighbours
-- if no sorting and no table or cost column
per_score
running
-- if tuned and no sorting or table or cost column
checked
-- if sorting and no cost column
sort_folded
sort_totals
-- if sorting and tuned and no cost column
sort_checked
-- if sorting and no cost column
sort_sorted
sort_buffered
sort_streamed
sort_steps
sort_running
sort_restored of cost_curve
-- if no sorting and no table or cost column
opened
-- always
curve
-- if tuned
restated
named of best_threshold
-- always
objective
best
ties
chosen
-- if confidence
level of best_threshold
proportions
margins
wilson
ratios of best_threshold
-- always
result
-- if cost column and table
sqlroc: cost_tp cannot be a column with a table of counts: its rows are not single cases.

=== confusion_matrix
rows
-- if no table
folded
-- if threshold and no table
per_score
-- if predicted
spelt
tally
binary
keyed
sides
named
judged
classes_checked
-- if no table
matrix
-- if table
neighbours
checked
curve
paired of classification_report
found
checked_2 of classification_report_2
-- if tuned
restated
-- if confidence
level
proportions
margins
wilson
slopes of threshold_metrics
spread of threshold_metrics
ratio_margins
ratios
-- always
result
-- if no predicted and no table and no threshold or no cost column and no predicted and no threshold
sqlroc: threshold is needed: the score from which a case is flagged.
-- if confidence and no table and no threshold and no tuned
sqlroc: confidence cannot be used with predicted.
-- if predicted and threshold and no table
sqlroc: threshold cannot be used with predicted.
-- if tuned and no table and no threshold
sqlroc: beta cannot be used with predicted.
-- if predicted and table
sqlroc: predicted cannot be used with a table of counts.
-- if table and threshold column
sqlroc: threshold cannot be a column with counts per threshold.
-- if cost column and table
sqlroc: cost_tp cannot be a column with a table of counts: its rows are not single cases.

=== cross_validated_threshold
rows
-- if no fold
classed
numbered of cross_validated_threshold
drawn
mixed
dealt
-- always
folds by fold
few_folds
training
per_score by held_out
running by held_out
-- if tuned
checked
-- always
opened by held_out
curve
-- if tuned
restated
named of best_threshold
-- always
objective
-- for each of best, ties, chosen, cuts
@ by held_out
-- always
judged of cross_validated_threshold
folded by fold, cut, is_met, all_are_met
pooled of cross_validated_threshold
per_score_2 of cross_validated_threshold_2 by is_pooled, own_fold, own_cut, is_feasible
-- for each of matrix, held_out
@ by is_pooled, own_fold, own_cut, is_feasible
-- if tuned
restated_2
-- if confidence
level
proportions
margins
wilson
slopes of threshold_metrics
spread of threshold_metrics
ratio_margins
ratios
-- always
result
-- if fold and folds
sqlroc: folds cannot be used with fold.

=== decision_bands
rows
-- if thresholds and no table
folded
-- if thresholds and no table or no sorting and no table
per_score
-- if sorting and tuned
sort_folded
sort_totals
sort_sorted
sort_buffered
sort_streamed
sort_steps
sort_running
sort_restored of cost_curve
-- if thresholds and no table
thresholds
with_thresholds
-- if thresholds and no table or no sorting and no table
running
-- if tuned and no sorting and no table
opened
-- if table
neighbours
checked
-- always
curve
-- if table and thresholds
thresholds
paired
found
checked_2 of classification_report_2
-- if tuned
judged of decision_bands
cleared
flagged
edges
-- always
ends
bands
result of decision_bands
-- if no thresholds and no tuned
sqlroc: one of min_recall, min_npv, min_specificity, min_precision is needed: what the outer bands must meet. Or give two thresholds.
-- if thresholds and tuned
sqlroc: min_recall cannot be used with thresholds.

$sql$;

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
    regexp_replace('with' || stages || e'\nselect * from sqlroc_shown', ',(\n *(from |group by |order by |where |select |\)|\]))', '\1', 'g'),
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

create macro sqlroc_internal.call(macro, own, source, score, label, positive, direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling, count,
  weight, cluster, positives, negatives, weighted, tp, fp, tn, fn, plan)
as sqlroc_internal.query(macro, to_json(struct_concat(own, {source: source, score: score, label: label, positive: positive, direction: direction, levels: levels, digits: digits,
  model: model, id: id, group_by: group_by, slice_by: slice_by, "time": "time", every: every, rolling: rolling,
  count: count, weight: weight, cluster: cluster, positives: positives, negatives: negatives, weighted: weighted,
  tp: tp, fp: fp, tn: tn, fn: fn, plan: plan})));

create or replace macro sqlroc.metric_table(source, score:=null, label:=null, metrics:=null, threshold:='',
  cost_fn:=null, cost_fp:=null, cost_tp:=0, cost_tn:=0, confidence:=0.95, resamples:=null, seed:=0, beta:=null,
  min_specificity:=null, min_sensitivity:=null, positive:=null, direction:=null, levels:=null, digits:=null,
  model:=null, id:=null, group_by:=null, slice_by:=null, "time":=null, every:=null, rolling:=null, count:=null,
  weight:=null, cluster:=null, positives:=null, negatives:=null, weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null,
  plan:=null)
as table from query(sqlroc_internal.call('metric_table', {metrics:metrics, threshold:threshold, cost_fn:cost_fn,
  cost_fp:cost_fp, cost_tp:cost_tp, cost_tn:cost_tn, confidence:confidence, resamples:resamples, seed:seed, beta:beta,
  min_specificity:min_specificity, min_sensitivity:min_sensitivity}, source, score, label, positive, direction, levels,
  digits, model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster, positives, negatives, weighted,
  tp, fp, tn, fn, plan));
comment on macro table sqlroc.metric_table is 'Any metrics with their intervals, one row for each.';

create or replace macro sqlroc.partial_auc(source, score:=null, label:=null, min_specificity:=null,
  min_sensitivity:=null, positive:=null, direction:=null, levels:=null, digits:=null, model:=null, id:=null,
  group_by:=null, slice_by:=null, "time":=null, every:=null, rolling:=null, count:=null, weight:=null, cluster:=null,
  positives:=null, negatives:=null, weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('partial_auc', {min_specificity:min_specificity,
  min_sensitivity:min_sensitivity}, source, score, label, positive, direction, levels, digits, model, id, group_by,
  slice_by, "time", every, rolling, count, weight, cluster, positives, negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.partial_auc is 'The area under one end of the ROC curve.';

create or replace macro sqlroc.roc_auc(source, score:=null, label:=null, confidence:=null, "interval":='logit',
  positive:=null, direction:=null, levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null,
  "time":=null, every:=null, rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null,
  weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('roc_auc', {confidence:confidence, "interval":"interval"}, source, score,
  label, positive, direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling, count, weight,
  cluster, positives, negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.roc_auc is 'How often a positive outranks a negative, a tie counting half.';

create or replace macro sqlroc.summary(source, score:=null, label:=null, confidence:=0.95, "interval":='logit',
  positive:=null, direction:=null, levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null,
  "time":=null, every:=null, rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null,
  weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('summary', {confidence:confidence, "interval":"interval"}, source, score,
  label, positive, direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling, count, weight,
  cluster, positives, negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.summary is 'The AUC with its interval, prevalence, Gini, average precision and KS.';

create or replace macro sqlroc.calibrate(source, score:=null, label:=null, fit:=null, method:='isotonic',
  positive:=null, direction:=null, levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null,
  "time":=null, every:=null, rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null,
  weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('calibrate', {fit:fit, method:method}, source, score, label, positive,
  direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster, positives,
  negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.calibrate is 'The source''s rows with one more column: the probability that a fit gives each score.';

create or replace macro sqlroc.calibration_curve(source, score:=null, label:=null, bins:=10, strategy:='uniform',
  confidence:=0.95, edges:=null, positive:=null, direction:=null, levels:=null, digits:=null, model:=null, id:=null,
  group_by:=null, slice_by:=null, "time":=null, every:=null, rolling:=null, count:=null, weight:=null, cluster:=null,
  positives:=null, negatives:=null, weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('calibration_curve', {bins:bins, strategy:strategy, confidence:confidence,
  edges:edges}, source, score, label, positive, direction, levels, digits, model, id, group_by, slice_by, "time", every,
  rolling, count, weight, cluster, positives, negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.calibration_curve is 'The mean probability beside the observed share of positives, bin by bin.';

create or replace macro sqlroc.calibration_summary(source, score:=null, label:=null, bins:=10, positive:=null,
  direction:=null, levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null, "time":=null,
  every:=null, rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null,
  weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('calibration_summary', {bins:bins}, source, score, label, positive, direction,
  levels, digits, model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster, positives, negatives,
  weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.calibration_summary is 'How far the probabilities are from what happened.';

create or replace macro sqlroc.calibration_tests(source, score:=null, label:=null, bins:=10, confidence:=0.95,
  positive:=null, direction:=null, levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null,
  "time":=null, every:=null, rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null,
  weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('calibration_tests', {bins:bins, confidence:confidence}, source, score, label,
  positive, direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster,
  positives, negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.calibration_tests is 'Whether the probabilities can be taken at face value.';

create or replace macro sqlroc.fit_isotonic(source, score:=null, label:=null, positive:=null, direction:=null,
  levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null, "time":=null, every:=null,
  rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null, weighted:=null, tp:=null,
  fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('fit_isotonic', {own:null}, source, score, label, positive, direction, levels,
  digits, model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster, positives, negatives, weighted,
  tp, fp, tn, fn, plan));
comment on macro table sqlroc.fit_isotonic is 'The monotone map from score to probability that fits best, as flat blocks of scores.';

create or replace macro sqlroc.fit_platt(source, score:=null, label:=null, positive:=null, direction:=null,
  levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null, "time":=null, every:=null,
  rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null, weighted:=null, tp:=null,
  fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('fit_platt', {own:null}, source, score, label, positive, direction, levels,
  digits, model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster, positives, negatives, weighted,
  tp, fp, tn, fn, plan));
comment on macro table sqlroc.fit_platt is 'The logistic map from score to probability that fits best.';

create or replace macro sqlroc.classification_report(source, score:=null, label:=null, threshold:='', predicted:=null,
  positive:=null, direction:=null, levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null,
  "time":=null, every:=null, rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null,
  weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('classification_report', {threshold:threshold, predicted:predicted}, source,
  score, label, positive, direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling, count,
  weight, cluster, positives, negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.classification_report is 'Precision, recall, F1 and support for each class, then accuracy and two averages.';

create or replace macro sqlroc.multiclass_auc(source, score:=null, label:=null, positive:=null, direction:=null,
  levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null, "time":=null, every:=null,
  rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null, weighted:=null, tp:=null,
  fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('multiclass_auc', {own:null}, source, score, label, positive, direction,
  levels, digits, model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster, positives, negatives,
  weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.multiclass_auc is 'Each class''s AUC against the rest, then three averages.';

create or replace macro sqlroc.multiclass_summary(source, score:=null, label:=null, predicted:=null, positive:=null,
  direction:=null, levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null, "time":=null,
  every:=null, rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null,
  weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('multiclass_summary', {predicted:predicted}, source, score, label, positive,
  direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster, positives,
  negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.multiclass_summary is 'Accuracy and its relatives, for any number of classes.';

create or replace macro sqlroc.compare_groups(source, score:=null, label:=null, "between":=null, confidence:=0.95,
  positive:=null, direction:=null, levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null,
  "time":=null, every:=null, rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null,
  weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('compare_groups', {"between":"between", confidence:confidence}, source, score,
  label, positive, direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling, count, weight,
  cluster, positives, negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.compare_groups is 'Whether the AUC differs between the values of a column: DeLong''s unpaired test.';

create or replace macro sqlroc.compare_metrics(source, score:=null, label:=null, metrics:=null, threshold:='',
  cost_fn:=null, cost_fp:=null, cost_tp:=0, cost_tn:=0, confidence:=0.95, resamples:=null, seed:=0, beta:=null,
  min_specificity:=null, min_sensitivity:=null, "between":=null, baseline:=null, positive:=null, direction:=null,
  levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null, "time":=null, every:=null,
  rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null, weighted:=null, tp:=null,
  fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('compare_metrics', {metrics:metrics, threshold:threshold, cost_fn:cost_fn,
  cost_fp:cost_fp, cost_tp:cost_tp, cost_tn:cost_tn, confidence:confidence, resamples:resamples, seed:seed, beta:beta,
  min_specificity:min_specificity, min_sensitivity:min_sensitivity, "between":"between", baseline:baseline}, source,
  score, label, positive, direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling, count,
  weight, cluster, positives, negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.compare_metrics is 'Whether any metric differs between two models, or two groups, by more than noise.';

create or replace macro sqlroc.compare_models(source, score:=null, label:=null, confidence:=0.95, positive:=null,
  direction:=null, levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null, "time":=null,
  every:=null, rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null,
  weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('compare_models', {confidence:confidence}, source, score, label, positive,
  direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster, positives,
  negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.compare_models is 'Whether one model''s AUC is above another''s by more than noise: DeLong''s paired test.';

create or replace macro sqlroc.leaderboard(source, score:=null, label:=null, threshold:='', cost_fn:=null,
  cost_fp:=null, cost_tp:=0, cost_tn:=0, positive:=null, direction:=null, levels:=null, digits:=null, model:=null,
  id:=null, group_by:=null, slice_by:=null, "time":=null, every:=null, rolling:=null, count:=null, weight:=null,
  cluster:=null, positives:=null, negatives:=null, weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('leaderboard', {threshold:threshold, cost_fn:cost_fn, cost_fp:cost_fp,
  cost_tp:cost_tp, cost_tn:cost_tn}, source, score, label, positive, direction, levels, digits, model, id, group_by,
  slice_by, "time", every, rolling, count, weight, cluster, positives, negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.leaderboard is 'Each model''s counts, rates and areas side by side, with the metrics that it wins.';

create or replace macro sqlroc.roc_crossings(source, score:=null, label:=null, positive:=null, direction:=null,
  levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null, "time":=null, every:=null,
  rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null, weighted:=null, tp:=null,
  fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('roc_crossings', {own:null}, source, score, label, positive, direction, levels,
  digits, model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster, positives, negatives, weighted,
  tp, fp, tn, fn, plan));
comment on macro table sqlroc.roc_crossings is 'Where two models'' ROC curves cross, and which leads on each stretch between crossings.';

create or replace macro sqlroc.cost_curve(source, score:=null, label:=null, cost_fn:=null, cost_fp:=null, cost_tp:=0,
  cost_tn:=0, thresholds:=null, points:=null, prevalence:=null, positive:=null, direction:=null, levels:=null,
  digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null, "time":=null, every:=null, rolling:=null,
  count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null, weighted:=null, tp:=null, fp:=null,
  tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('cost_curve', {cost_fn:cost_fn, cost_fp:cost_fp, cost_tp:cost_tp,
  cost_tn:cost_tn, thresholds:thresholds, points:points, prevalence:prevalence}, source, score, label, positive,
  direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster, positives,
  negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.cost_curve is 'What each threshold costs, in total and per case.';

create or replace macro sqlroc.decision_curve(source, score:=null, label:=null, thresholds:=[0.01, 0.02, 0.03, 0.04,
  0.05, 0.06, 0.07, 0.08, 0.09, 0.1, 0.11, 0.12, 0.13, 0.14, 0.15, 0.16, 0.17, 0.18, 0.19, 0.2, 0.21, 0.22, 0.23, 0.24,
  0.25, 0.26, 0.27, 0.28, 0.29, 0.3, 0.31, 0.32, 0.33, 0.34, 0.35, 0.36, 0.37, 0.38, 0.39, 0.4, 0.41, 0.42, 0.43, 0.44,
  0.45, 0.46, 0.47, 0.48, 0.49, 0.5, 0.51, 0.52, 0.53, 0.54, 0.55, 0.56, 0.57, 0.58, 0.59, 0.6, 0.61, 0.62, 0.63, 0.64,
  0.65, 0.66, 0.67, 0.68, 0.69, 0.7, 0.71, 0.72, 0.73, 0.74, 0.75, 0.76, 0.77, 0.78, 0.79, 0.8, 0.81, 0.82, 0.83, 0.84,
  0.85, 0.86, 0.87, 0.88, 0.89, 0.9, 0.91, 0.92, 0.93, 0.94, 0.95, 0.96, 0.97, 0.98, 0.99], positive:=null,
  direction:=null, levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null, "time":=null,
  every:=null, rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null,
  weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('decision_curve', {thresholds:thresholds}, source, score, label, positive,
  direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster, positives,
  negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.decision_curve is 'The net benefit of treating from each risk on, beside treating all and treating none.';

create or replace macro sqlroc.lift_table(source, score:=null, label:=null, bins:=10, edges:=null, positive:=null,
  direction:=null, levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null, "time":=null,
  every:=null, rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null,
  weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('lift_table', {bins:bins, edges:edges}, source, score, label, positive,
  direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster, positives,
  negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.lift_table is 'What the top 10%, 20%... of cases hold: gain and lift by rank.';

create or replace macro sqlroc.pr_curve(source, score:=null, label:=null, thresholds:=null, points:=null,
  positive:=null, direction:=null, levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null,
  "time":=null, every:=null, rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null,
  weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('pr_curve', {thresholds:thresholds, points:points}, source, score, label,
  positive, direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster,
  positives, negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.pr_curve is 'The precision-recall curve, from the strictest threshold down.';

create or replace macro sqlroc.roc_curve(source, score:=null, label:=null, thresholds:=null, points:=null,
  positive:=null, direction:=null, levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null,
  "time":=null, every:=null, rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null,
  weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('roc_curve', {thresholds:thresholds, points:points}, source, score, label,
  positive, direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster,
  positives, negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.roc_curve is 'The ROC curve, from the strictest threshold down.';

create or replace macro sqlroc.score_counts(source, score:=null, label:=null, decimals:=null, positive:=null,
  direction:=null, levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null, "time":=null,
  every:=null, rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null,
  weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('score_counts', {decimals:decimals}, source, score, label, positive, direction,
  levels, digits, model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster, positives, negatives,
  weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.score_counts is 'Positives and negatives at each score: a small table that adds up and reads back as a source.';

create or replace macro sqlroc.threshold_metrics(source, score:=null, label:=null, thresholds:=null, points:=null,
  beta:=null, confidence:=null, prevalence:=null, cost_fn:=null, cost_fp:=null, cost_tp:=0, cost_tn:=0, positive:=null,
  direction:=null, levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null, "time":=null,
  every:=null, rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null,
  weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('threshold_metrics', {thresholds:thresholds, points:points, beta:beta,
  confidence:confidence, prevalence:prevalence, cost_fn:cost_fn, cost_fp:cost_fp, cost_tp:cost_tp, cost_tn:cost_tn},
  source, score, label, positive, direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling,
  count, weight, cluster, positives, negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.threshold_metrics is 'Counts and every rate at each score, at listed thresholds, or at so many points of the curve.';

create or replace macro sqlroc.estimated_metrics(source, score:=null, label:=null, threshold:='', cost_fn:=null,
  cost_fp:=null, cost_tp:=0, cost_tn:=0, fit:=null, method:='isotonic', positive:=null, direction:=null, levels:=null,
  digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null, "time":=null, every:=null, rolling:=null,
  count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null, weighted:=null, tp:=null, fp:=null,
  tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('estimated_metrics', {threshold:threshold, cost_fn:cost_fn, cost_fp:cost_fp,
  cost_tp:cost_tp, cost_tn:cost_tn, fit:fit, method:method}, source, score, label, positive, direction, levels, digits,
  model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster, positives, negatives, weighted, tp, fp,
  tn, fn, plan));
comment on macro table sqlroc.estimated_metrics is 'Before labels arrive: the AUC, counts and rates to expect if the probabilities are calibrated.';

create or replace macro sqlroc.score_drift(source, score:=null, label:=null, reference:=null, bins:=10, threshold:='',
  positive:=null, direction:=null, levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null,
  "time":=null, every:=null, rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null,
  weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('score_drift', {reference:reference, bins:bins, threshold:threshold}, source,
  score, label, positive, direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling, count,
  weight, cluster, positives, negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.score_drift is 'How far the scores have moved from those of the reference rows. It needs no label.';

create or replace macro sqlroc.weak_slices(source, score:=null, label:=null, metric:='auc', threshold:='',
  cost_fn:=null, cost_fp:=null, cost_tp:=0, cost_tn:=0, confidence:=0.95, beta:=null, min_specificity:=null,
  min_sensitivity:=null, min_cases:=30, positive:=null, direction:=null, levels:=null, digits:=null, model:=null,
  id:=null, group_by:=null, slice_by:=null, "time":=null, every:=null, rolling:=null, count:=null, weight:=null,
  cluster:=null, positives:=null, negatives:=null, weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('weak_slices', {metric:metric, threshold:threshold, cost_fn:cost_fn,
  cost_fp:cost_fp, cost_tp:cost_tp, cost_tn:cost_tn, confidence:confidence, beta:beta, min_specificity:min_specificity,
  min_sensitivity:min_sensitivity, min_cases:min_cases}, source, score, label, positive, direction, levels, digits,
  model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster, positives, negatives, weighted, tp, fp,
  tn, fn, plan));
comment on macro table sqlroc.weak_slices is 'Each slice against all other rows, worst first.';

create or replace macro sqlroc.at_capacity(source, score:=null, label:=null, k:=null, per:=null, value:=null,
  positive:=null, direction:=null, levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null,
  "time":=null, every:=null, rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null,
  weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('at_capacity', {k:k, per:per, value:value}, source, score, label, positive,
  direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster, positives,
  negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.at_capacity is 'What flagging only the top k cases catches.';

create or replace macro sqlroc.best_threshold(source, score:=null, label:=null, metric:=null, min_precision:=null,
  min_recall:=null, min_specificity:=null, max_flagged:=null, cost_fn:=null, cost_fp:=null, cost_tp:=0, cost_tn:=0,
  beta:=null, prevalence:=null, confidence:=null, min_npv:=null, max_flagged_rate:=null, resamples:=null, seed:=0,
  positive:=null, direction:=null, levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null,
  "time":=null, every:=null, rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null,
  weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('best_threshold', {metric:metric, min_precision:min_precision,
  min_recall:min_recall, min_specificity:min_specificity, max_flagged:max_flagged, cost_fn:cost_fn, cost_fp:cost_fp,
  cost_tp:cost_tp, cost_tn:cost_tn, beta:beta, prevalence:prevalence, confidence:confidence, min_npv:min_npv,
  max_flagged_rate:max_flagged_rate, resamples:resamples, seed:seed}, source, score, label, positive, direction, levels,
  digits, model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster, positives, negatives, weighted,
  tp, fp, tn, fn, plan));
comment on macro table sqlroc.best_threshold is 'The threshold that is best by a metric, among those that meet the constraints.';

create or replace macro sqlroc.confusion_matrix(source, score:=null, label:=null, threshold:='', predicted:=null,
  beta:=null, confidence:=null, prevalence:=null, cost_fn:=null, cost_fp:=null, cost_tp:=0, cost_tn:=0, positive:=null,
  direction:=null, levels:=null, digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null, "time":=null,
  every:=null, rolling:=null, count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null,
  weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('confusion_matrix', {threshold:threshold, predicted:predicted, beta:beta,
  confidence:confidence, prevalence:prevalence, cost_fn:cost_fn, cost_fp:cost_fp, cost_tp:cost_tp, cost_tn:cost_tn},
  source, score, label, positive, direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling,
  count, weight, cluster, positives, negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.confusion_matrix is 'Counts and every rate at one threshold; or the cases of each true and predicted class.';

create or replace macro sqlroc.cross_validated_threshold(source, score:=null, label:=null, fold:=null, metric:=null,
  min_precision:=null, min_recall:=null, min_specificity:=null, max_flagged:=null, cost_fn:=null, cost_fp:=null,
  cost_tp:=0, cost_tn:=0, beta:=null, prevalence:=null, confidence:=null, min_npv:=null, max_flagged_rate:=null,
  folds:=null, seed:=0, positive:=null, direction:=null, levels:=null, digits:=null, model:=null, id:=null,
  group_by:=null, slice_by:=null, "time":=null, every:=null, rolling:=null, count:=null, weight:=null, cluster:=null,
  positives:=null, negatives:=null, weighted:=null, tp:=null, fp:=null, tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('cross_validated_threshold', {fold:fold, metric:metric,
  min_precision:min_precision, min_recall:min_recall, min_specificity:min_specificity, max_flagged:max_flagged,
  cost_fn:cost_fn, cost_fp:cost_fp, cost_tp:cost_tp, cost_tn:cost_tn, beta:beta, prevalence:prevalence,
  confidence:confidence, min_npv:min_npv, max_flagged_rate:max_flagged_rate, folds:folds, seed:seed}, source, score,
  label, positive, direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling, count, weight,
  cluster, positives, negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.cross_validated_threshold is 'How the best threshold does on rows that did not choose it.';

create or replace macro sqlroc.decision_bands(source, score:=null, label:=null, min_recall:=null, min_npv:=null,
  min_specificity:=null, min_precision:=null, thresholds:=null, positive:=null, direction:=null, levels:=null,
  digits:=null, model:=null, id:=null, group_by:=null, slice_by:=null, "time":=null, every:=null, rolling:=null,
  count:=null, weight:=null, cluster:=null, positives:=null, negatives:=null, weighted:=null, tp:=null, fp:=null,
  tn:=null, fn:=null, plan:=null)
as table from query(sqlroc_internal.call('decision_bands', {min_recall:min_recall, min_npv:min_npv,
  min_specificity:min_specificity, min_precision:min_precision, thresholds:thresholds}, source, score, label, positive,
  direction, levels, digits, model, id, group_by, slice_by, "time", every, rolling, count, weight, cluster, positives,
  negatives, weighted, tp, fp, tn, fn, plan));
comment on macro table sqlroc.decision_bands is 'Three bands of the score: flag, review and clear.';

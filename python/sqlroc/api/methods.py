"""One method for each macro. `make generated` writes this file from their declarations."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, Literal

from sqlroc.api.result import Result
from sqlroc.markers import UNSET, Expr, Unset

Number = float | Decimal
Name = str | Expr
Cost = Number | Name | None
Threshold = Number | Name | Mapping[str, Number | str | None] | None


class Methods(ABC):
    @abstractmethod
    def _result(self, macro: str, given: Mapping[str, Any]) -> Result: ...

    def metric_table(
        self,
        metrics: str | Iterable[str] | None = None,
        threshold: Threshold | Unset = UNSET,
        cost_fn: Cost = None,
        cost_fp: Cost = None,
        cost_tp: Cost = None,
        cost_tn: Cost = None,
        confidence: float = 0.95,
        resamples: int | None = None,
        seed: int = 0,
        beta: float | None = None,
        min_specificity: float | None = None,
        min_sensitivity: float | None = None,
        **inputs: Any,
    ) -> Result:
        """Any metrics with their intervals, one row for each.

        A metric is auc, gini, average_precision, ks, partial_auc, brier, log_loss, or at a threshold any rate or
        expected_cost. Unless they are named, brier and log_loss are given only for probabilities.

        Arguments:
            metrics: Which metrics to give. By default, all that the other arguments allow.
            threshold: Cases are flagged from this score on.
            cost_fn: Cost of a missed positive: a number or a column.
            cost_fp: Cost of a false alarm.
            cost_tp: Cost of a caught positive; negative for a gain.
            cost_tn: Cost of a cleared negative; negative for a gain.
            confidence: Level of the intervals, such as 0.95.
            resamples: Find intervals from so many resamples, such as 2000.
            seed: The same seed gives the same draws.
            beta: Adds f_beta, in which recall counts beta times as much as precision.
            min_specificity: For a partial AUC: the lowest specificity of its stretch.
            min_sensitivity: Or the lowest sensitivity.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            metric: The metric's name.
            value, low, high: Its value and interval.
            method: How the interval was found, or why there is none.
            n_positive, n_negative: The cases in each class.
            n_missing: The rows left out.
            auc_error_bound: With `digits`: the AUC of the unrounded scores is at most so far away.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.metric_table(metrics=["auc", "recall", "precision"], threshold=0.5)
        """
        return self._result("metric_table", locals())

    def partial_auc(
        self, min_specificity: float | None = None, min_sensitivity: float | None = None, **inputs: Any
    ) -> Result:
        """The area under one end of the ROC curve.

        One row for each curve. Give one of min_specificity and min_sensitivity. A tie is a slanted stretch.

        Arguments:
            min_specificity: For a partial AUC: the lowest specificity of its stretch.
            min_sensitivity: Or the lowest sensitivity.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            n_positive, n_negative: The cases in each class.
            n_missing: The rows left out.
            partial_auc: The area.
            partial_auc_standardized: McClish's rescaling, from 0.5 (chance) to 1. NULL below the diagonal, as in
                pROC.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.partial_auc(min_specificity=0.9)
        """
        return self._result("partial_auc", locals())

    def roc_auc(
        self, confidence: float | None = None, interval: Literal["logit", "wald"] = "logit", **inputs: Any
    ) -> Result:
        """How often a positive outranks a negative, a tie counting half.

        One row for each curve. With one class or no rows, the counts are given and auc is NULL.

        Arguments:
            confidence: Level of the intervals, such as 0.95.
            interval: How the AUC's interval is built: logit or wald.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            n_positive, n_negative: The cases in each class.
            n_missing: The rows left out.
            auc: The area under the ROC curve.
            auc_se, auc_low, auc_high: With `confidence`: its standard error and interval.
            auc_error_bound: With `digits`: the AUC of the unrounded scores is at most so far away.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.roc_auc()
        """
        return self._result("roc_auc", locals())

    def summary(
        self, confidence: float | None = 0.95, interval: Literal["logit", "wald"] = "logit", **inputs: Any
    ) -> Result:
        """The AUC with its interval, prevalence, Gini, average precision and KS.

        One row for each curve. What needs a class that is absent is NULL. With confidence=None there is no
        interval.

        Arguments:
            confidence: Level of the intervals, such as 0.95.
            interval: How the AUC's interval is built: logit or wald.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            n_positive, n_negative: The cases in each class.
            n_missing: The rows left out.
            auc: The area under the ROC curve.
            auc_se, auc_low, auc_high: With `confidence`: its standard error and interval.
            prevalence, gini, average_precision, ks: The share of positives, 2 * auc - 1, the mean precision at a
                positive, and the widest gap between the classes.
            auc_error_bound: With `digits`: the AUC of the unrounded scores is at most so far away.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.summary()
        """
        return self._result("summary", locals())

    def calibrate(
        self, fit: Result | Name, method: Literal["isotonic", "platt"] | None = None, **inputs: Any
    ) -> Result:
        """The source's rows with one more column: the probability that a fit gives each score.

        The fit must have been made with the same group_by. An isotonic fit is flat inside a block and past its
        ends, and a straight line between blocks. On DuckDB the rows keep their order.

        Arguments:
            fit: The table that fit_isotonic or fit_platt gave.
            method: Which fit that is: isotonic or platt.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            calibrated: After the source's own. NULL where the score is missing, or the row's group has no fit.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic")
            ev.calibrate(fit="fit.csv")
        """
        return self._result("calibrate", locals())

    def calibration_curve(
        self,
        bins: int = 10,
        strategy: Literal["uniform", "quantile"] = "uniform",
        confidence: float = 0.95,
        edges: Iterable[Number | str | None] | None = None,
        **inputs: Any,
    ) -> Result:
        """The mean probability beside the observed share of positives, bin by bin.

        Equal scores share a bin, a score on an edge belongs to the bin above, and empty bins are absent.

        Arguments:
            bins: Number of bins.
            strategy: Bins of equal width (uniform) or equal size (quantile).
            confidence: Level of the intervals, such as 0.95.
            edges: The probabilities at which one band ends and the next begins, in place of bins.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            bin: From 1, for the lowest probabilities.
            min_score, max_score: The scores at its ends.
            cases, positives: Its cases.
            mean_score, observed_rate, observed_rate_low, observed_rate_high: What was expected, and what was seen,
                with its interval.
            z, p_value: The test of observed against expected. z is above 0 where there are more positives than
                expected.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.calibration_curve()
        """
        return self._result("calibration_curve", locals())

    def calibration_summary(self, bins: int = 10, **inputs: Any) -> Result:
        """How far the probabilities are from what happened.

        One row for each curve. With no cases, all three are NULL.

        Arguments:
            bins: Number of bins.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            n_positive, n_negative: The cases in each class.
            n_missing: The rows left out.
            brier, log_loss, ece: The mean squared error, the log loss, and the expected calibration error over
                uniform bins.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.calibration_summary()
        """
        return self._result("calibration_summary", locals())

    def calibration_tests(self, bins: int = 10, confidence: float = 0.95, **inputs: Any) -> Result:
        """Whether the probabilities can be taken at face value.

        One row for each curve. The intercept and slope need a fit: where an engine has no recursion, only Python
        and the command give them.

        Arguments:
            bins: Number of bins.
            confidence: Level of the intervals, such as 0.95.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            n_positive, n_negative: The cases in each class.
            n_missing: The rows left out.
            observed_expected, observed_expected_low, observed_expected_high: The positives seen over those
                expected; 1 is right.
            calibration_intercept, calibration_intercept_low, calibration_intercept_high: What the log odds lack,
                with the slope held at 1; 0 is right.
            calibration_slope, calibration_slope_low, calibration_slope_high: Below 1, the probabilities are too
                extreme.
            spiegelhalter_z, spiegelhalter_p: The test of the Brier score against its expectation.
            hosmer_lemeshow, hosmer_lemeshow_p: The test over bins of equal size, with as many degrees of freedom as
                bins. NULL with `cluster`, which ties the bins together.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.calibration_tests()
        """
        return self._result("calibration_tests", locals())

    def fit_isotonic(self, **inputs: Any) -> Result:
        """The monotone map from score to probability that fits best, as flat blocks of scores.

        Each block is an edge of the ROC curve's convex hull. Equal scores share a block. With no cases there are no
        rows. Runs on DuckDB and PostgreSQL.

        Arguments:
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            min_score, max_score: The block's ends.
            cases: Its cases.
            probability: The share of them that is positive.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.fit_isotonic()
        """
        return self._result("fit_isotonic", locals())

    def fit_platt(self, **inputs: Any) -> Result:
        """The logistic map from score to probability that fits best.

        One row for each curve. The map is 1 / (1 + exp(-(intercept + slope * score))), by unpenalised maximum
        likelihood. As one query it runs on DuckDB and PostgreSQL; from Python and the command, on every engine.

        Arguments:
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            intercept, slope: The map.
            converged: False where the classes do not overlap, so that there is none.
            n_missing: The rows left out.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.fit_platt()
        """
        return self._result("fit_platt", locals())

    def classification_report(
        self, threshold: Threshold | Unset = UNSET, predicted: Name | None = None, **inputs: Any
    ) -> Result:
        """Precision, recall, F1 and support for each class, then accuracy and two averages.

        Give predicted labels; or a score and a threshold; or score as a mapping from each class to its column, of
        which the highest is predicted. An undefined rate is NULL in its class's row, and counts as 0 in the
        averages.

        Arguments:
            threshold: Cases are flagged from this score on.
            predicted: In place of score: column of predicted labels.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            class: Each class; then accuracy, macro avg and weighted avg.
            precision, recall, f1: Its rates against the rest.
            support: Its cases.
            n_missing: The rows left out.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.classification_report(threshold=0.5)
        """
        return self._result("classification_report", locals())

    def multiclass_auc(self, **inputs: Any) -> Result:
        """Each class's AUC against the rest, then three averages.

        score maps each class to its column. A class with no cases has a NULL AUC, and is left out of the averages.

        Arguments:
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            class: Each class; then macro avg, weighted avg, and hand_till, the mean over pairs of classes.
            auc: Its AUC.
            support: Its cases.
            n_missing: The rows left out.

        Example:
            ev = evaluate_table("wine.csv", score={"a": "p_a", "b": "p_b", "c": "p_c"}, label="cultivar")
            ev.multiclass_auc()
        """
        return self._result("multiclass_auc", locals())

    def multiclass_summary(self, predicted: Name | None = None, **inputs: Any) -> Result:
        """Accuracy and its relatives, for any number of classes.

        One row for each group that has cases. Give predicted, or score as a mapping from each class to its column:
        the highest is then predicted, and of equals the first.

        Arguments:
            predicted: In place of score: column of predicted labels.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            accuracy, balanced_accuracy, mcc, kappa, macro_f1: Balanced accuracy is the mean recall of the classes
                that occur.
            log_loss, brier: From scores, if they are probabilities. The Brier score adds up the classes, and for
                two is halved, as in scikit-learn.
            cases: The cases.
            n_missing: The rows left out.

        Example:
            ev = evaluate_table("wine.csv", score={"a": "p_a", "b": "p_b", "c": "p_c"}, label="cultivar")
            ev.multiclass_summary()
        """
        return self._result("multiclass_summary", locals())

    def compare_groups(self, between: Name, confidence: float = 0.95, **inputs: Any) -> Result:
        """Whether the AUC differs between the values of a column: DeLong's unpaired test.

        One row for each pair of values; NULL is a value. A side with fewer than two cases in a class gives a NULL
        test.

        Arguments:
            between: Column whose values are compared.
            confidence: Level of the intervals, such as 0.95.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            group_a, group_b: The two values.
            auc_a, auc_b: Their AUCs.
            difference, difference_low, difference_high: a less b, with its interval.
            z, p_value, p_holm: The test of no difference, and its p-value adjusted for all pairs.
            n_missing: The rows left out.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.compare_groups(between="fold")
        """
        return self._result("compare_groups", locals())

    def compare_metrics(
        self,
        metrics: str | Iterable[str] | None = None,
        threshold: Threshold | Unset = UNSET,
        cost_fn: Cost = None,
        cost_fp: Cost = None,
        cost_tp: Cost = None,
        cost_tn: Cost = None,
        confidence: float = 0.95,
        resamples: int | None = None,
        seed: int = 0,
        beta: float | None = None,
        min_specificity: float | None = None,
        min_sensitivity: float | None = None,
        between: Name | None = None,
        baseline: Any = None,
        **inputs: Any,
    ) -> Result:
        """Whether any metric differs between two models, or two groups, by more than noise.

        One row for each metric and pair. Models are compared on the cases that both scored. With between, the
        values of that column are compared instead. p_holm allows for all of one metric's pairs.

        Arguments:
            metrics: Which metrics to give. By default, all that the other arguments allow.
            threshold: Cases are flagged from this score on.
            cost_fn: Cost of a missed positive: a number or a column.
            cost_fp: Cost of a false alarm.
            cost_tp: Cost of a caught positive; negative for a gain.
            cost_tn: Cost of a cleared negative; negative for a gain.
            confidence: Level of the intervals, such as 0.95.
            resamples: Find intervals from so many resamples, such as 2000.
            seed: The same seed gives the same draws.
            beta: Adds f_beta, in which recall counts beta times as much as precision.
            min_specificity: For a partial AUC: the lowest specificity of its stretch.
            min_sensitivity: Or the lowest sensitivity.
            between: Column whose values are compared.
            baseline: Give only the pairs in which this model or value is b.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            metric: The metric's name.
            a, b: The two models or values.
            value_a, value_b: The metric of each.
            difference, difference_low, difference_high: a less b, with its interval.
            ratio, p_value, p_holm: a over b; the test of no difference, and its p-value adjusted for all pairs.
            n_missing: The rows left out.

        Example:
            ev = evaluate_table("breast_cancer.csv", score=["logistic", "forest"], label="diagnosis",
                positive="malignant")
            ev.compare_metrics(metrics=["auc", "recall"], threshold=0.5)
        """
        return self._result("compare_metrics", locals())

    def compare_models(self, confidence: float = 0.95, **inputs: Any) -> Result:
        """Whether one model's AUC is above another's by more than noise: DeLong's paired test.

        One row for each pair, on the cases that both scored. Stacked models need id. With fewer than two cases in a
        class the test is NULL.

        Arguments:
            confidence: Level of the intervals, such as 0.95.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            model_a, model_b: The two models.
            auc_a, auc_b: Their AUCs.
            difference, difference_low, difference_high: a less b, with its interval.
            z, p_value, p_holm: The test of no difference, and its p-value adjusted for all pairs.
            n_missing: The rows left out.

        Example:
            ev = evaluate_table("breast_cancer.csv", score=["logistic", "forest"], label="diagnosis",
                positive="malignant")
            ev.compare_models()
        """
        return self._result("compare_models", locals())

    def leaderboard(
        self,
        threshold: Threshold | Unset = UNSET,
        cost_fn: Cost = None,
        cost_fp: Cost = None,
        cost_tp: Cost = None,
        cost_tn: Cost = None,
        **inputs: Any,
    ) -> Result:
        """Each model's counts, rates and areas side by side, with the metrics that it wins.

        One row for each model, on the cases that every model scored; stacked models need id for that. The threshold
        is one number, or one for each model. Without it, each is judged at its own best.

        Arguments:
            threshold: Cases are flagged from this score on.
            cost_fn: Cost of a missed positive: a number or a column.
            cost_fp: Cost of a false alarm.
            cost_tp: Cost of a caught positive; negative for a gain.
            cost_tn: Cost of a cleared negative; negative for a gain.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            threshold: Cases are flagged from this score on. NULL flags nobody.
            tp, fp, tn, fn: Positives caught, false alarms, negatives cleared, and positives missed.
            precision, recall, sensitivity, specificity, fpr, npv, accuracy, balanced_accuracy, f1, mcc, kappa,
                youden_j, lr_positive, lr_negative, flagged_rate: The rates.
            total_cost, expected_cost: With costs: in all, and for each case.
            auc, average_precision: The areas.
            lowest_cost: With costs: the least that any threshold costs.
            lowest_cost_threshold: With costs: that threshold.
            n_missing: The rows left out.
            best_at: The metrics that it wins or ties.
            auc_error_bound: With `digits`: the AUC of the unrounded scores is at most so far away.

        Example:
            ev = evaluate_table("breast_cancer.csv", score=["logistic", "forest"], label="diagnosis",
                positive="malignant")
            ev.leaderboard(threshold=0.5)
        """
        return self._result("leaderboard", locals())

    def roc_crossings(self, **inputs: Any) -> Result:
        """Where two models' ROC curves cross, and which leads on each stretch between crossings.

        One row for each pair and stretch, from (0, 0) to (1, 1), on the cases that both scored. One row means that
        the curves do not cross. Curves that only touch do not cross. One class gives no rows.

        Arguments:
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            model_a, model_b: The two models.
            leader: Which is above the other; NULL for identical curves.
            from_fpr, from_sensitivity, to_fpr, to_sensitivity: The ends of the stretch.

        Example:
            ev = evaluate_table("breast_cancer.csv", score=["logistic", "forest"], label="diagnosis",
                positive="malignant")
            ev.roc_crossings()
        """
        return self._result("roc_crossings", locals())

    def cost_curve(
        self,
        cost_fn: Cost = None,
        cost_fp: Cost = None,
        cost_tp: Cost = None,
        cost_tn: Cost = None,
        thresholds: Iterable[Number | str | None] | None = None,
        points: int | None = None,
        prevalence: float | None = None,
        **inputs: Any,
    ) -> Result:
        """What each threshold costs, in total and per case.

        Equal scores are one row. With no cases the total is 0 and the cost per case NULL.

        Arguments:
            cost_fn: Cost of a missed positive: a number or a column.
            cost_fp: Cost of a false alarm.
            cost_tp: Cost of a caught positive; negative for a gain.
            cost_tn: Cost of a cleared negative; negative for a gain.
            thresholds: Give rows for these thresholds only.
            points: Give at most so many rows a curve, spread evenly along the ROC curve, both ends kept.
            prevalence: Restate rates and costs for this share of positives.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            threshold: Cases are flagged from this score on. NULL flags nobody.
            tp, fp, tn, fn: Positives caught, false alarms, negatives cleared, and positives missed.
            total_cost, expected_cost: With costs: in all, and for each case.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.cost_curve(cost_fn=20, cost_fp=1, points=20)
        """
        return self._result("cost_curve", locals())

    def decision_curve(self, thresholds: Iterable[Number | str | None] | None = None, **inputs: Any) -> Result:
        """The net benefit of treating from each risk on, beside treating all and treating none.

        Scores must be probabilities. The thresholds default to 0.01, 0.02 ... 0.99, and come in rising order. With
        no cases, all is NULL.

        Arguments:
            thresholds: The risks at which one would treat.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            threshold: Cases are flagged from this score on. NULL flags nobody.
            tp, fp, tn, fn: Positives caught, false alarms, negatives cleared, and positives missed.
            net_benefit, net_benefit_treat_all, net_benefit_treat_none: Hits for each case, less false alarms
                weighed by the odds of the threshold.
            net_intervention_avoided: Treatments saved for each case, against treating all.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.decision_curve()
        """
        return self._result("decision_curve", locals())

    def lift_table(self, bins: int = 10, edges: Iterable[Number | str | None] | None = None, **inputs: Any) -> Result:
        """What the top 10%, 20%... of cases hold: gain and lift by rank.

        Equal scores are never split: they join the bin of their first case, so a bin may be large, or absent.

        Arguments:
            bins: Number of bins.
            edges: The scores at which one band ends and the next begins, in place of bins.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            bin: From 1, for the cases most likely to be positive.
            threshold: The last score in the bin.
            cases, positives: The bin's own.
            flagged_rate, precision, gain, lift: Of this bin and all before it.
            bin_lift: The bin's own share of positives, over that of all cases.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.lift_table()
        """
        return self._result("lift_table", locals())

    def pr_curve(
        self, thresholds: Iterable[Number | str | None] | None = None, points: int | None = None, **inputs: Any
    ) -> Result:
        """The precision-recall curve, from the strictest threshold down.

        Equal scores are one row. Precision is NULL where nobody is flagged.

        Arguments:
            thresholds: Give rows for these thresholds only.
            points: Give at most so many rows a curve, spread evenly along the ROC curve, both ends kept.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            threshold: Cases are flagged from this score on. NULL flags nobody.
            tp, fp, tn, fn: Positives caught, false alarms, negatives cleared, and positives missed.
            precision, recall: The shares of flags that are right, and of positives flagged.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.pr_curve(points=20)
        """
        return self._result("pr_curve", locals())

    def roc_curve(
        self, thresholds: Iterable[Number | str | None] | None = None, points: int | None = None, **inputs: Any
    ) -> Result:
        """The ROC curve, from the strictest threshold down.

        Equal scores are one row. A rate whose class is absent is NULL.

        Arguments:
            thresholds: Give rows for these thresholds only.
            points: Give at most so many rows a curve, spread evenly along the ROC curve, both ends kept.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            threshold: Cases are flagged from this score on. NULL flags nobody.
            tp, fp, tn, fn: Positives caught, false alarms, negatives cleared, and positives missed.
            sensitivity, specificity, fpr: The shares of positives flagged, of negatives cleared, and of negatives
                flagged.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.roc_curve(points=20)
        """
        return self._result("roc_curve", locals())

    def score_counts(self, decimals: int | None = None, **inputs: Any) -> Result:
        """Positives and negatives at each score: a small table that adds up and reads back as a source.

        Pass digits to keep it small. Rows left out are counted under a NULL score, in negatives. With a weight that
        row has NULL counts, so that reading the table back without weighted is an error, and not a narrower
        interval.

        Arguments:
            decimals: Round to so many decimals. digits suits small scores better.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            score: Each score that occurs.
            positives, negatives: Its cases, or their sums of weights.
            positives_cases, negatives_cases: With a weight: the cases.
            positives_squares, negatives_squares: With a weight: the sums of its squares. Add up all six.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant",
                digits=2)
            ev.score_counts()
        """
        return self._result("score_counts", locals())

    def threshold_metrics(
        self,
        thresholds: Iterable[Number | str | None] | None = None,
        points: int | None = None,
        beta: float | None = None,
        confidence: float | None = None,
        prevalence: float | None = None,
        cost_fn: Cost = None,
        cost_fp: Cost = None,
        cost_tp: Cost = None,
        cost_tn: Cost = None,
        **inputs: Any,
    ) -> Result:
        """Counts and every rate at each score, at listed thresholds, or at so many points of the curve.

        Equal scores are one row. A full curve opens with the row that flags nobody.

        Arguments:
            thresholds: Give rows for these thresholds only.
            points: Give at most so many rows a curve, spread evenly along the ROC curve, both ends kept.
            beta: Adds f_beta, in which recall counts beta times as much as precision.
            confidence: Level of the intervals, such as 0.95.
            prevalence: Restate rates and costs for this share of positives.
            cost_fn: Cost of a missed positive: a number or a column.
            cost_fp: Cost of a false alarm.
            cost_tp: Cost of a caught positive; negative for a gain.
            cost_tn: Cost of a cleared negative; negative for a gain.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            threshold: Cases are flagged from this score on. NULL flags nobody.
            tp, fp, tn, fn: Positives caught, false alarms, negatives cleared, and positives missed.
            precision, recall, sensitivity, specificity, fpr, npv, accuracy, balanced_accuracy, f1, mcc, kappa,
                youden_j, lr_positive, lr_negative, flagged_rate: The rates.
            f_beta: With `beta`.
            precision_low, precision_high, recall_low, recall_high, sensitivity_low, sensitivity_high,
                specificity_low, specificity_high, fpr_low, fpr_high, npv_low, npv_high, accuracy_low,
                accuracy_high, flagged_rate_low, flagged_rate_high, lr_positive_low, lr_positive_high,
                lr_negative_low, lr_negative_high: With `confidence`.
            total_cost, expected_cost: With costs: in all, and for each case.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.threshold_metrics(thresholds=[0.2, 0.5], confidence=0.95)
        """
        return self._result("threshold_metrics", locals())

    def estimated_metrics(
        self,
        threshold: Threshold | Unset = UNSET,
        cost_fn: Cost = None,
        cost_fp: Cost = None,
        cost_tp: Cost = None,
        cost_tn: Cost = None,
        fit: Result | Name | None = None,
        method: Literal["isotonic", "platt"] | None = None,
        **inputs: Any,
    ) -> Result:
        """Before labels arrive: the AUC, counts and rates to expect if the probabilities are calibrated.

        One row for each curve. Each case counts as a positive by its probability, and as a negative by the rest;
        rates are those of the expected counts. With fit, the probability is the calibrated one, and the ranking and
        the threshold are still on the score. It cannot see a change in how scores relate to outcomes: a model that
        has stopped working looks as good as ever, so compare it with the labels when they come. It gives no
        interval.

        Arguments:
            threshold: Cases are flagged from this score on.
            cost_fn: Cost of a missed positive: a number or a column.
            cost_fp: Cost of a false alarm.
            cost_tp: Cost of a caught positive; negative for a gain.
            cost_tn: Cost of a cleared negative; negative for a gain.
            fit: The table that fit_isotonic or fit_platt gave.
            method: Which fit that is: isotonic or platt.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            n_positive, n_negative: The cases expected in each class.
            n_missing: The rows left out.
            prevalence, auc, average_precision: As expected.
            threshold: With `threshold`.
            tp, fp, tn, fn, precision, recall, sensitivity, specificity, fpr, npv, accuracy, balanced_accuracy, f1,
                mcc, kappa, youden_j, lr_positive, lr_negative, flagged_rate: With `threshold`: the counts and rates
                expected.
            total_cost, expected_cost: With costs: in all, and for each case.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic")
            ev.estimated_metrics(threshold=0.5)
        """
        return self._result("estimated_metrics", locals())

    def score_drift(
        self, reference: Name, bins: int = 10, threshold: Threshold | Unset = UNSET, **inputs: Any
    ) -> Result:
        """How far the scores have moved from those of the reference rows. It needs no label.

        The other rows are set against the reference rows of their group or slice, for each period. Where either
        side has no score, the distances are NULL; with no reference row at all, it is an error. The PSI is the sum
        of (q - p) ln(q / p) over bins that end at the reference's quantiles, and a bin that is empty on one side
        counts half a case there. Chance alone gives a PSI of about (bins - 1) (1 / n_reference + 1 / n_current).
        Scores can move while the model stays right, and stay while it fails.

        Arguments:
            reference: SQL condition that picks the reference rows.
            bins: Number of bins.
            threshold: Cases are flagged from this score on.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            n_reference, n_current: The cases on each side that have a score.
            psi: The population stability index, over bins of the reference's quantiles.
            ks, wasserstein: The widest gap between the two distributions, and the area between them.
            mean_reference, mean_current: The mean scores. These and the area are NULL if a score is infinite.
            flagged_rate_reference, flagged_rate_current: With `threshold`: the shares flagged.
            missing_rate_reference, missing_rate_current: The shares of rows that have no score.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic")
            ev.score_drift(reference="fold <= 2", threshold=0.5)
        """
        return self._result("score_drift", locals())

    def weak_slices(
        self,
        metric: str = "auc",
        threshold: Threshold | Unset = UNSET,
        cost_fn: Cost = None,
        cost_fp: Cost = None,
        cost_tp: Cost = None,
        cost_tn: Cost = None,
        confidence: float = 0.95,
        beta: float | None = None,
        min_specificity: float | None = None,
        min_sensitivity: float | None = None,
        min_cases: float = 30,
        **inputs: Any,
    ) -> Result:
        """Each slice against all other rows, worst first.

        It needs slice_by. p_holm allows for every slice that was tried in the group, period and model. Slices that
        are worse by more than noise, with p_holm below 1 - confidence, come first, and then the others; each by
        their difference. The tests are those of compare_metrics, made more cautious where a side has few cases.
        Slices of different columns overlap, so one fault may show in several. Metrics such as precision also differ
        where only the share of positives does. At most 1000 slices of a column are tried. An area takes a curve of
        the other rows for each slice: pass digits on large data.

        Arguments:
            metric: Any metric of metric_table.
            threshold: Cases are flagged from this score on.
            cost_fn: Cost of a missed positive: a number or a column.
            cost_fp: Cost of a false alarm.
            cost_tp: Cost of a caught positive; negative for a gain.
            cost_tn: Cost of a cleared negative; negative for a gain.
            confidence: Level of the intervals, such as 0.95.
            beta: Adds f_beta, in which recall counts beta times as much as precision.
            min_specificity: For a partial AUC: the lowest specificity of its stretch.
            min_sensitivity: Or the lowest sensitivity.
            min_cases: Leave out slices with fewer cases.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            metric: The metric's name.
            value, value_rest: In the slice, and in all other rows.
            difference, difference_low, difference_high: The first less the second, with its interval.
            p_value, p_holm: The test of no difference, and its p-value adjusted for all slices.
            n_positive, n_negative: The slice's cases.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant",
                slice_by="fold")
            ev.weak_slices(metric="recall", threshold=0.5)
        """
        return self._result("weak_slices", locals())

    def at_capacity(
        self, k: int | Iterable[int], per: Name | None = None, value: Name | None = None, **inputs: Any
    ) -> Result:
        """What flagging only the top k cases catches.

        One row for each k. With per, the top k of each of its values are flagged, and then pooled; places that one
        leaves unused do not pass to another. Cases tied at the edge share the places left equally, so counts may be
        fractions. With a weight, k is a sum of weights. Rows with no label take no place.

        Arguments:
            k: How many cases can be flagged: a number or a list.
            per: Column, such as the day, for each of whose values k cases can be flagged.
            value: Column of what each positive is worth.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            k: The capacity.
            flagged, caught: The cases flagged, and the positives among them.
            precision, recall, lift: Their rates, and how many times better that is than picking blind.
            value_caught, value_share: With `value`: that of the positives caught, and its share of all positives'
                value.
            n_missing: The rows left out.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.at_capacity(k=[50, 200])
        """
        return self._result("at_capacity", locals())

    def best_threshold(
        self,
        metric: str | None = None,
        min_precision: float | None = None,
        min_recall: float | None = None,
        min_specificity: float | None = None,
        max_flagged: float | None = None,
        cost_fn: Cost = None,
        cost_fp: Cost = None,
        cost_tp: Cost = None,
        cost_tn: Cost = None,
        beta: float | None = None,
        prevalence: float | None = None,
        confidence: float | None = None,
        min_npv: float | None = None,
        max_flagged_rate: float | None = None,
        resamples: int | None = None,
        seed: int = 0,
        **inputs: Any,
    ) -> Result:
        """The threshold that is best by a metric, among those that meet the constraints.

        One row for each curve. Among equals, the one that flags fewest without being beaten outright is taken. Its
        intervals are widened, because the same rows chose it.

        Arguments:
            metric: What makes a threshold best: a rate, cost or closest_topleft.
            min_precision: Lowest acceptable precision.
            min_recall: Lowest acceptable recall.
            min_specificity: Lowest acceptable specificity.
            max_flagged: Most cases that may be flagged, in each group.
            cost_fn: Cost of a missed positive: a number or a column.
            cost_fp: Cost of a false alarm.
            cost_tp: Cost of a caught positive; negative for a gain.
            cost_tn: Cost of a cleared negative; negative for a gain.
            beta: Adds f_beta, in which recall counts beta times as much as precision.
            prevalence: Restate rates and costs for this share of positives.
            confidence: Level of the intervals, such as 0.95.
            min_npv: Lowest acceptable negative predictive value.
            max_flagged_rate: Largest share of cases that may be flagged.
            resamples: Find intervals from so many resamples, such as 2000.
            seed: The same seed gives the same draws.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            metric: What it was chosen by.
            feasible: False if no threshold qualifies; the counts are then NULL.
            n_tied: How many thresholds are as good.
            threshold: Cases are flagged from this score on. NULL flags nobody.
            tp, fp, tn, fn: Positives caught, false alarms, negatives cleared, and positives missed.
            precision, recall, sensitivity, specificity, fpr, npv, accuracy, balanced_accuracy, f1, mcc, kappa,
                youden_j, lr_positive, lr_negative, flagged_rate: The rates.
            f_beta: With `beta`.
            precision_low, precision_high, recall_low, recall_high, sensitivity_low, sensitivity_high,
                specificity_low, specificity_high, fpr_low, fpr_high, npv_low, npv_high, accuracy_low,
                accuracy_high, flagged_rate_low, flagged_rate_high, lr_positive_low, lr_positive_high,
                lr_negative_low, lr_negative_high: With `confidence`.
            total_cost, expected_cost: With costs: in all, and for each case.
            n_missing: The rows left out.
            threshold_low, threshold_high: With `resamples`: the interval of the threshold itself, at `confidence`
                or else 0.95.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.best_threshold(min_recall=0.9)
        """
        return self._result("best_threshold", locals())

    def confusion_matrix(
        self,
        threshold: Threshold | Unset = UNSET,
        predicted: Name | None = None,
        beta: float | None = None,
        confidence: float | None = None,
        prevalence: float | None = None,
        cost_fn: Cost = None,
        cost_fp: Cost = None,
        cost_tp: Cost = None,
        cost_tn: Cost = None,
        **inputs: Any,
    ) -> Result:
        """Counts and every rate at one threshold; or the cases of each true and predicted class.

        A score equal to the threshold is flagged. The threshold is a number, one for each model, or a column. With
        predicted in place of score and threshold, there is a row for each pair of classes that occurs.

        Arguments:
            threshold: Cases are flagged from this score on.
            predicted: In place of score: column of predicted labels.
            beta: Adds f_beta, in which recall counts beta times as much as precision.
            confidence: Level of the intervals, such as 0.95.
            prevalence: Restate rates and costs for this share of positives.
            cost_fn: Cost of a missed positive: a number or a column.
            cost_fp: Cost of a false alarm.
            cost_tp: Cost of a caught positive; negative for a gain.
            cost_tn: Cost of a cleared negative; negative for a gain.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            threshold: Cases are flagged from this score on. NULL flags nobody.
            tp, fp, tn, fn: Positives caught, false alarms, negatives cleared, and positives missed.
            precision, recall, sensitivity, specificity, fpr, npv, accuracy, balanced_accuracy, f1, mcc, kappa,
                youden_j, lr_positive, lr_negative, flagged_rate: The rates.
            f_beta: With `beta`.
            precision_low, precision_high, recall_low, recall_high, sensitivity_low, sensitivity_high,
                specificity_low, specificity_high, fpr_low, fpr_high, npv_low, npv_high, accuracy_low,
                accuracy_high, flagged_rate_low, flagged_rate_high, lr_positive_low, lr_positive_high,
                lr_negative_low, lr_negative_high: With `confidence`.
            total_cost, expected_cost: With costs: in all, and for each case.
            actual, predicted: With `predicted`, in place of all those: the two classes.
            cases: With `predicted`: their cases.
            n_missing: The rows left out.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.confusion_matrix(threshold=0.5, confidence=0.95)
        """
        return self._result("confusion_matrix", locals())

    def cross_validated_threshold(
        self,
        fold: Name | None = None,
        metric: str | None = None,
        min_precision: float | None = None,
        min_recall: float | None = None,
        min_specificity: float | None = None,
        max_flagged: float | None = None,
        cost_fn: Cost = None,
        cost_fp: Cost = None,
        cost_tp: Cost = None,
        cost_tn: Cost = None,
        beta: float | None = None,
        prevalence: float | None = None,
        confidence: float | None = None,
        min_npv: float | None = None,
        max_flagged_rate: float | None = None,
        folds: int | None = None,
        seed: int = 0,
        **inputs: Any,
    ) -> Result:
        """How the best threshold does on rows that did not choose it.

        For each fold: the threshold chosen on the other folds, with its counts and rates on this one. A last row
        pools them. If a fold has no feasible threshold, its counts and the pool's are NULL. max_flagged counts the
        cases of the folds that choose.

        Arguments:
            fold: Column that names each row's fold.
            metric: What makes a threshold best: a rate, cost or closest_topleft.
            min_precision: Lowest acceptable precision.
            min_recall: Lowest acceptable recall.
            min_specificity: Lowest acceptable specificity.
            max_flagged: Most cases that may be flagged, in each group.
            cost_fn: Cost of a missed positive: a number or a column.
            cost_fp: Cost of a false alarm.
            cost_tp: Cost of a caught positive; negative for a gain.
            cost_tn: Cost of a cleared negative; negative for a gain.
            beta: Adds f_beta, in which recall counts beta times as much as precision.
            prevalence: Restate rates and costs for this share of positives.
            confidence: Level of the intervals, such as 0.95.
            min_npv: Lowest acceptable negative predictive value.
            max_flagged_rate: Largest share of cases that may be flagged.
            folds: Or deal the cases into so many folds (default 10), evenly by class and with clusters kept whole.
            seed: The same seed gives the same draws.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            fold: NULL in the pooled row.
            pooled: True for the row that adds the folds up.
            metric: What each threshold was chosen by.
            feasible: Whether one qualified.
            threshold: Cases are flagged from this score on. NULL flags nobody.
            tp, fp, tn, fn: Positives caught, false alarms, negatives cleared, and positives missed.
            precision, recall, sensitivity, specificity, fpr, npv, accuracy, balanced_accuracy, f1, mcc, kappa,
                youden_j, lr_positive, lr_negative, flagged_rate: The rates.
            f_beta: With `beta`.
            precision_low, precision_high, recall_low, recall_high, sensitivity_low, sensitivity_high,
                specificity_low, specificity_high, fpr_low, fpr_high, npv_low, npv_high, accuracy_low,
                accuracy_high, flagged_rate_low, flagged_rate_high, lr_positive_low, lr_positive_high,
                lr_negative_low, lr_negative_high: With `confidence`.
            total_cost, expected_cost: With costs: in all, and for each case.
            n_missing: The rows left out.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.cross_validated_threshold(folds=5)
        """
        return self._result("cross_validated_threshold", locals())

    def decision_bands(
        self,
        min_recall: float | None = None,
        min_npv: float | None = None,
        min_specificity: float | None = None,
        min_precision: float | None = None,
        thresholds: Iterable[Number | str | None] | None = None,
        **inputs: Any,
    ) -> Result:
        """Three bands of the score: flag, review and clear.

        Give min_recall or min_npv for the band that is cleared, and min_specificity or min_precision for the one
        that is flagged; or two thresholds. The outer bands are as wide as the constraints allow, and one with no
        constraint is empty. Where they would overlap, review is empty, and the fewest are flagged that meet both.
        The constraints hold on these rows and may not on others: check the two thresholds on new rows.

        Arguments:
            min_recall: Lowest acceptable recall.
            min_npv: Lowest acceptable negative predictive value.
            min_specificity: Lowest acceptable specificity.
            min_precision: Lowest acceptable precision.
            thresholds: The two scores at which review and flag begin.
            inputs: Any of evaluate_table's input arguments, for this call.

        Columns:
            band: flag, review or clear.
            threshold: The band holds the cases that reach this, and are in no band above. NULL for clear, and where
                nobody reaches it.
            cases, positives, negatives: The band's own.
            share, positive_rate, likelihood_ratio: Its share of all cases, the share of it that is positive, and by
                what factor it changes the odds.
            n_missing: The rows left out.

        Example:
            ev = evaluate_table("breast_cancer.csv", score="logistic", label="diagnosis", positive="malignant")
            ev.decision_bands(min_recall=0.99, min_precision=0.99)
        """
        return self._result("decision_bands", locals())

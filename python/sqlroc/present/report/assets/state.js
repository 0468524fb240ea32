// The page's one state, the ways to change it, and what follows from it. Nothing here touches the page.
//
//   curve, part   which model and which group are shown; part 0 is all rows
//   places        for each curve, the stop that its threshold is at
//   costs         null until there are any
//   typed         what the cost fields hold, which may not be numbers yet
//   order         for each table, the column that sorts it

const EDITED = { cost_fn: "cost_tp", cost_fp: "cost_tn" };
const RATES = ["recall", "specificity", "precision", "npv", "flagged_rate"];

const opening = {
  curve: report.first,
  part: 0,
  places: report.curves.map((curve) => curve.opening),
  costs: report.costs,
  typed: Object.fromEntries(Object.keys(EDITED).map((name) => [name, String(report.costs?.[name] ?? "")])),
  order: {},
};

const curveOf = (state) => report.curves[state.curve];
const placeOf = (state) => state.places[state.curve];
const hasOpeningCosts = (state) => Object.keys(EDITED).every((name) => state.costs?.[name] === report.costs?.[name]);

// An error is to cost no less than the right call, or the cheapest threshold need not be a corner.
function typedCost(state, name) {
  return readNumber(state.typed[name], Math.max(0, report.costs?.[EDITED[name]] ?? 0));
}

// The stop that best_threshold chooses at the state's costs, if that is known.
function bestPlace(state, curve) {
  if (curve.parts[0].auc === null && !state.costs) return null;
  if (hasOpeningCosts(state) && !report.thresholdIsGiven) return curve.opening;
  if (!state.costs || Object.entries(EDITED).some(([wrong, right]) => state.costs[wrong] < state.costs[right])) return null;
  const price = formulas.price(state.costs);
  return (curve.corners.findLast((corner) => corner.price < price) ?? curve.corners[0])?.place ?? 0;
}

// A part's counts, rates and costs at one stop.
function figuresOf(state, part, place) {
  const row = part.rows[place];
  if (!state.costs) return row;
  return { ...row, total_cost: formulas.total_cost(state.costs, row), expected_cost: formulas.expected_cost(state.costs, row) };
}

function movedTo(state, place) {
  const within = Math.max(0, Math.min(place, curveOf(state).stops.length - 1));
  return { ...state, places: state.places.with(state.curve, within) };
}

// Until both fields hold numbers, the costs stay. A threshold that was given stays in any case.
function withTyped(state, name, text) {
  const typed = { ...state, typed: { ...state.typed, [name]: text } };
  const entered = Object.keys(EDITED).map((own) => [own, typedCost(typed, own).value]);
  const isCleared = !report.costs && Object.values(typed.typed).every((own) => !own.trim());
  if (!isCleared && entered.some(([, value]) => value === undefined)) return typed;
  const priced = { ...typed, costs: isCleared ? null : { cost_tp: 0, cost_tn: 0, ...report.costs, ...Object.fromEntries(entered) } };
  return report.thresholdIsGiven ? priced : { ...priced, places: report.curves.map((curve) => bestPlace(priced, curve) ?? curve.opening) };
}

// Models need not have the same groups.
function withCurve(state, curve) {
  const { name } = curveOf(state).parts[state.part];
  const part = state.part && report.curves[curve].parts.findLastIndex((own) => own.name === name);
  return { ...state, curve, part: Math.max(0, part) };
}

function sortedBy(state, table, column) {
  const before = state.order[table];
  return { ...state, order: { ...state.order, [table]: { column, isDescending: before?.column === column && !before.isDescending } } };
}

function conditionsOf(state) {
  const [curve, place] = [curveOf(state), placeOf(state)];
  const hasCosts = Boolean(state.costs) || report.hasCostColumns;
  const best = bestPlace(state, curve);
  return {
    hasCosts,
    isBest: place === best,
    hasCheapest: hasCosts && best !== null,
    isCheapest: hasCosts && place === best,
    isApart: curve.stops[place].at === null,
    isAtOpening: place === curve.opening,
    isAsOpened: place === curve.opening && hasOpeningCosts(state),
    isAllAsOpened: state.places.every((own, index) => own === opening.places[index]) && hasOpeningCosts(state),
    hasWeak: curve.parts.some((part) => part.isWeak),
  };
}

function figureFields(figures, prefix) {
  const amounts = ["tp", "fp", "tn", "fn", "total_cost", "expected_cost"].map((name) => [name, amount(figures[name])]);
  const rates = RATES.flatMap((rate) => [[rate, percent(figures[rate])], [`${rate}_interval`, range(figures, rate)]]);
  return Object.fromEntries([...amounts, ...rates].map(([name, text]) => [prefix + name, text]));
}

function costProblem(state, name) {
  const { problem } = typedCost(state, name);
  if (!problem || !(state.costs || state.typed[name].trim())) return "";
  return state.costs ? `${problem} Still using ${amount(state.costs[name])}.` : problem;
}

function fieldsOf(state) {
  const [curve, place] = [curveOf(state), placeOf(state)];
  const [stop, all] = [curve.stops[place], curve.parts[0]];
  const { isBest, isAtOpening } = conditionsOf(state);
  const best = bestPlace(state, curve) ?? place;
  const costs = Object.keys(EDITED).flatMap((name) => [[name, amount(state.costs?.[name])], [`${name}_problem`, costProblem(state, name)]]);
  return {
    ...figureFields(figuresOf(state, curve.parts[state.part], place), ""),
    ...figureFields(figuresOf(state, all, place), "all."),
    ...Object.fromEntries(costs),
    auc: all.aucText,
    aucInterval: all.aucInterval === "-" ? "no interval" : `95%: ${all.aucInterval}`,
    kind: report.thresholdIsGiven && isAtOpening ? "Given" : isBest ? "Best" : "Your",
    threshold: stop.text,
    rule: stop.rule,
    Rule: stop.rule[0].toUpperCase() + stop.rule.slice(1),
    effect: stop.effect,
    part: curve.parts[state.part].name,
    cheapestRule: curve.stops[best].rule,
    cheapestCost: amount(figuresOf(state, all, best).total_cost),
  };
}

// What fills the blanks in the SQL.
function blanksOf(state) {
  const thresholds = report.curves.map((curve, index) => [`threshold_${index}`, curve.stops[state.places[index]].literal]);
  return { ...state.costs, ...Object.fromEntries(thresholds) };
}

# Each target builds the environment it needs in .venv. Only Python 3.11 or later is assumed.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench generated

demo: .venv/has-plot
	@echo "== Breast cancer: how well does a logistic model find malignant tumours?"
	@$(BIN)/sqlroc fixtures/breast_cancer.csv --score logistic --label diagnosis --positive malignant \
		--cost-fn 20 --cost-fp 1
	@echo
	@echo "== Pregnancy test (synthetic, no medical guide): the ROC curve of a table of counts"
	@$(BIN)/sqlroc roc-curve fixtures/pregnancy_test.csv --score hcg_level \
		--tp true_positive --fp false_positive --tn true_negative --fn false_negative
	@echo
	@mkdir -p build
	@$(BIN)/sqlroc report fixtures/breast_cancer.csv --score logistic --score forest --label diagnosis \
		--positive malignant --cost-fn 20 --cost-fp 1 --output build/breast_cancer.html

test: .venv/has-test
	$(BIN)/pytest -n auto $(PYTEST_ARGS)

lint: .venv/has-test .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/has-bench .venv/monitors
	PYTHONPATH=tests $(BIN)/python -m benchmarks $(BENCH_ARGS)

generated: .venv/has-test
	$(BIN)/python -m generators
	$(BIN)/pytest -q tests/structure/test_rendered_sql.py --update-golden

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Two peers of the benchmark, whose pins clash with those of the others.
.venv/monitors: | $(BIN)/python
	$(PYTHON) -m venv $@
	$@/bin/python -m pip install --quiet nannyml evidently "pandas<3" polars

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	@touch $@

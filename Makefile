PYTHON ?= python3
BIN := .venv/bin
# In the order given, slow files first. By default those with the fewest tests would come last.
BY_FILE := --dist loadfile --no-loadscope-reorder

.PHONY: setup demo test test-services test-system lint bundle texts bench lock

setup: .venv/.runtime

.venv/.runtime: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Polypspot needs Python 3.11 or later. Name one with: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	@touch $@

.venv/.dev: .venv/.runtime requirements-dev.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	@touch $@

node_modules/.installed: package.json
	npm install --silent
	@touch $@

demo: setup
	@$(BIN)/python manage.py demo $(if $(SOURCE),"$(SOURCE)") $(if $(HOST),--host $(HOST)) $(if $(PORT),--port $(PORT))

# The accessibility checks need axe, from npm.
test: .venv/.dev $(if $(shell command -v npm),node_modules/.installed)
	sh tests/browser/install.sh
	$(BIN)/pytest -n 4 $(BY_FILE) -m "not postgresql"

# The server-side tests again, on a PostgreSQL and a Redis started for the run.
test-services: .venv/.dev
	$(BIN)/python -m tests.support.services $(BIN)/pytest -n 2 $(BY_FILE) -m "not sqlite" tests/survey

# Crashes, deployment, limits, Firefox and WebKit. The installers need Debian, root and micromamba.
test-system: .venv/.dev
	sh tests/engines/install.sh
	sh tests/deploy/install.sh
	$(BIN)/pytest -n 3 $(BY_FILE) tests/faults tests/deploy tests/engines tests/limits

lint: .venv/.dev node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	npm run --silent lint

# After any change to frontend/static/reader/ or base.css. Commit the result.
bundle: setup node_modules/.installed
	$(BIN)/python -m survey.site.bundle

# After any change to frontend/texts/ or a .po file. Needs gettext. Commit the result.
# compilemessages would refuse a translation that leaves out {target}, as one must where its gender matters.
texts: setup
	cd frontend && ../$(BIN)/django-admin makemessages --all --extension py --no-location --no-obsolete --no-wrap
	for po in frontend/locale/*/LC_MESSAGES/django.po; do msgfmt -o $${po%.po}.mo $$po; done

# SOURCE names a folder of frames and masks; without it they are synthetic.
bench: .venv/.dev
	$(BIN)/python -m benchmarks.permutation
	$(BIN)/python -m benchmarks.scoring $(SOURCE)
	$(BIN)/python -m benchmarks.export $(SOURCE)
	$(BIN)/python -m benchmarks.conditions $(SOURCE)
	$(BIN)/python -m benchmarks.clip_scoring

# Needs uv, which resolves for every Python from 3.11 at once.
COMPILE := uv pip compile --quiet --universal --python-version 3.11 --no-annotate --custom-compile-command "make lock"
lock:
	$(COMPILE) pyproject.toml -o requirements.txt
	$(COMPILE) pyproject.toml --extra dev -c requirements.txt -o requirements-dev.txt

# Each target makes the virtual environment that it needs. Pass arguments as in: make play ARGS="--seed 7"
PYTHON ?= python3
# Without cached bytecode, every start would compile the game again.
unexport PYTHONDONTWRITEBYTECODE
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --prefer-binary -c constraints.txt

# These check the browser's page. Only `make lint` needs Node, which installs them.
PAGE_TOOLS := typescript@7.1.2 @biomejs/biome@2.6.12 axe-core@4.14.1
NODE_BIN := .venv/page/node_modules/.bin

.PHONY: play serve test slow soak lint lowest

play: .venv/game
	$(BIN)/python play.py $(ARGS)

# The browser's page is turned on, unless a file of settings is given to decide that.
serve: .venv/web
	$(BIN)/python serve.py $(if $(findstring --config,$(ARGS)),,--web-port 4080) $(ARGS)

test: .venv/tools
	$(BIN)/python -m pytest -q -rfEs -n auto --dist worksteal $(ARGS)

slow: .venv/tools
	$(BIN)/python -m pytest -q -n auto --dist worksteal -m 'slow and not soak' $(ARGS)

soak: .venv/tools
	$(BIN)/python -m pytest -m soak $(ARGS)

lint: .venv/tools .venv/page/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/mypy --strict --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/lint-imports
	$(NODE_BIN)/tsc
	$(NODE_BIN)/biome lint --error-on-warnings

# Runs the tests, which play in every front end, with the lowest version of each dependency that pyproject.toml allows.
lowest: .venv/game
	$(INSTALL) uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --python .venv/lowest --resolution lowest-direct -e '.[dev]'
	$(BIN)/uv pip install --quiet --python .venv/lowest pip
	.venv/lowest/bin/python -m pytest -q -n auto -m 'not soak' $(ARGS)

.venv/game: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Gloamdeep needs Python 3.11 or later. Name one, as in: make play PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(INSTALL) -e .
	@touch $@

.venv/tools: .venv/game
	$(INSTALL) -e '.[dev]'
	@touch $@

.venv/web: .venv/game
	$(INSTALL) -e '.[web]'
	@touch $@

.venv/page/installed: Makefile | .venv/game
	@command -v npm >/dev/null || { echo "Checking the browser's page needs Node.js and npm."; exit 1; }
	npm install --prefix $(@D) --no-save --no-package-lock --ignore-scripts --no-audit --no-fund $(PAGE_TOOLS)
	@touch $@

# Needs only Python 3.11 or later, and make. Each target sets up what it uses.
PYTHON ?= python3
BIN := .venv/bin
DRIVERS := mesa-vulkan-drivers libvulkan1 libegl1 libgl1-mesa-dri
TEST_TOOLS := xvfb xdotool libxkbcommon-x11-0 libxcursor1 libxinerama1 libxi6 libxrandr2
WINE := wine wine64 binutils-mingw-w64-x86-64 xvfb
# The workers fill the cores, so further threads of an engine or of NumPy would only wait for each other.
# Tests start many interpreters, so bytecode is kept whatever the environment says.
PYTEST := WARHERD_THREADS=1 OPENBLAS_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= \
	$(BIN)/pytest -n auto --maxprocesses 8 --dist loadfile

.PHONY: demo test pytest lint acceptance portability bench golden shaders reference pictures drivers test-tools

demo: .venv/installed drivers
	$(BIN)/warherd demo

# Python's packages and the system's are fetched side by side, and then the linters run beside the tests.
test:
	@$(MAKE) --no-print-directory -j2 lint pytest

# llvmpipe also keeps to one thread: waking more is most of a small battle's cost.
pytest: .venv/installed-dev test-tools
	LP_NUM_THREADS=1 $(PYTEST)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The same tests, with the long ones at full size. Each battle is compiled with its own mix of rules, which takes hours
# on a software adapter; MIXES=few shares the kernels of every rule, as `make test` does.
acceptance: .venv/installed-dev test-tools
	WARHERD_ACCEPTANCE=1 $(PYTEST)

# Windows' build under Wine, other shader compilers, and each platform's wheels. It needs x86-64 Linux and micromamba.
# ONLY may name some of wheels, shaders and windows.
portability: .venv/installed
	@sh .ci/debian-packages $(DRIVERS) $(WINE)
	PYTHONPATH=tests $(BIN)/python -m portability $(ONLY)

bench: .venv/installed drivers
	$(BIN)/python benchmarks/targets.py
	$(BIN)/python benchmarks/growth.py
	$(BIN)/python benchmarks/command.py
	$(BIN)/python benchmarks/generals.py
	$(BIN)/python benchmarks/siege_cost.py
	$(BIN)/python benchmarks/frame_cost.py
	$(BIN)/python benchmarks/sound_cost.py

golden: .venv/installed
	PYTHONPATH=tests $(BIN)/python -m engines.golden

# The WGSL that the kernels compile to, for reading.
shaders: .venv/installed
	$(BIN)/python docs/write_shaders.py build/shaders

reference: .venv/installed
	$(BIN)/python docs/make_reference.py

pictures: .venv/installed drivers
	$(BIN)/python docs/make_pictures.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile -c constraints.txt -e .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile -c constraints.txt -e '.[dev]'
	touch $@ .venv/installed

drivers:
	@sh .ci/debian-packages $(DRIVERS)

test-tools:
	@sh .ci/debian-packages $(DRIVERS) $(TEST_TOOLS)

# The benchmarks. Only this folder depends on Box2D and Chipmunk.

BENCH_OBJECTS := $(call objects,bench) $(BUILD)/obj/bench/box2d.o
OBJECTS += $(BENCH_OBJECTS)
RATIOS := $(BUILD)/bench/ratios
RESULTS ?= results

.PHONY: bench bench-smoke bench-programs

bench: ## measure against Box2D and Chipmunk into results/; ONLY=workload, VARIANTS=KEY=VALUE
	@$(INSTALL_DEPS) build bench
	@$(MAKE) -s $(IN_PARALLEL) bench-programs
	@mkdir -p $(RESULTS)
	$(RATIOS) $(BENCH_FLAGS) $(VARIANTS:%=--variant %) $(RESULTS)/ratios.json $(ONLY)
	bench/whole-runs $(BENCH_FLAGS) $(PROGRAM) $(RESULTS)/hyperfine.json $(ONLY)

# A part of the suite must not replace the figures of the whole.
ifdef ONLY
bench: RESULTS = results/local
endif

bench-smoke: ## check in seconds that the benchmarks run and that all contenders agree
	@$(MAKE) --no-print-directory bench BENCH_FLAGS=--quick RESULTS=$(BUILD)/bench

bench-programs: $(PROGRAM) $(RATIOS)

$(RATIOS): $(BENCH_OBJECTS) $(TOOLS) $(LIBRARY)
	@mkdir -p $(@D)
	$(CXX) $(LINK_FLAGS) -o $@ $^ -lbox2d -lchipmunk $(LIBS)

# The peers get our optimisation flags, and no assertions in the code that their headers inline.
$(BUILD)/obj/%.o: %.cpp $(STAMPS)/flags
	@mkdir -p $(@D)
	$(CXX) -std=c++17 $(WARNINGS) $(INCLUDES) $(CPPFLAGS) $(CODE_FLAGS) -DNDEBUG -MMD -MP -c -o $@ $<

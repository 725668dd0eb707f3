# `make` builds the program and the library. `make help` lists the other targets.

BUILD ?= build
CFLAGS ?= -O2 -g

# These follow the user's CFLAGS, because results are only bit-identical with them.
EXACT_FLAGS := -fno-fast-math -ffp-contract=off -fno-math-errno
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
INCLUDES := -Isim -Isim/include -D_XOPEN_SOURCE=700
ALL_CFLAGS = -std=c11 $(WARNINGS) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) $(EXACT_FLAGS)
LIBS := -ljansson -lm

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(sort $(wildcard $(1:%=%/*.c))))
LIBRARY_OBJECTS := $(call objects,sim/base sim/geometry sim/broadphase sim/tiles sim/world)
TOOL_OBJECTS := $(call objects,sim/io sim/tools/*)
CLI_OBJECTS := $(call objects,sim/cli)

PROGRAM := $(BUILD)/quadsweep
LIBRARY := $(BUILD)/libquadsweep.a
TOOLS := $(BUILD)/obj/libtools.a

.PHONY: all clean
.DELETE_ON_ERROR:

all: $(PROGRAM) $(LIBRARY)

$(PROGRAM): $(CLI_OBJECTS) $(TOOLS) $(LIBRARY)
	$(CC) $(CFLAGS) $(EXACT_FLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(LIBRARY): $(LIBRARY_OBJECTS)
$(TOOLS): $(TOOL_OBJECTS)
$(LIBRARY) $(TOOLS):
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

clean:
	rm -rf $(BUILD)

-include $(patsubst %.o,%.d,$(LIBRARY_OBJECTS) $(TOOL_OBJECTS) $(CLI_OBJECTS))

/* Describes the computer and the build that timings came from. */
#ifndef QS_IO_MACHINE_H
#define QS_IO_MACHINE_H

#include "io/writer.h"

void qs_write_machine(qs_writer *writer, const char *key, const qs_world *world);

#endif

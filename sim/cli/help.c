#include "cli/help.h"

#include <string.h>

enum {
    FIRST_COLUMN = 26
};

static void print_example(FILE *out, const qs_command *command, const qs_example *example)
{
    fprintf(out, "  # %s\n  quadsweep %s %s\n", example->purpose, command->name,
            example->arguments);
}

static void print_exit_codes(FILE *out)
{
    fputs("\nExit status: 0 fine; 1 a finding, such as a failed expectation; 2 an error.\n", out);
}

void qs_print_overview(FILE *out)
{
    fputs("quadsweep: a headless, deterministic 2D collision simulator and benchmark harness\n\n"
          "Usage: quadsweep COMMAND [ARGUMENTS]\n"
          "       quadsweep help COMMAND\n"
          "       quadsweep --version\n\n"
          "Commands:\n",
          out);
    for (size_t i = 0; qs_commands[i]; i++)
        fprintf(out, "  %-13s %s\n", qs_commands[i]->name, qs_commands[i]->summary);
    fputs("\nExamples:\n", out);
    for (size_t i = 0; qs_commands[i]; i++)
        print_example(out, qs_commands[i], &qs_commands[i]->examples[0]);
    print_exit_codes(out);
}

static void print_option(FILE *out, const qs_option *option)
{
    char usage[64];
    char letter[] = {'-', option->letter, ',', '\0'};
    snprintf(usage, sizeof usage, "%-3s --%s %s", option->letter ? letter : "", option->name,
             option->value ? option->value : "");
    fprintf(out, "  %-*s %s\n", FIRST_COLUMN, usage, option->help);
}

static void print_setting(FILE *out, const qs_setting_info *setting)
{
    fprintf(out, "  %-*s %s\n  %-*s ", FIRST_COLUMN, setting->name, setting->help, FIRST_COLUMN,
            "");
    const char *joint = "";
    for (size_t i = 0; setting->words && setting->words[i]; i++, joint = " | ")
        fprintf(out, "%s%s", joint, setting->words[i]);
    if (setting->whole)
        fprintf(out, "%s%.0f to %.0f", joint, setting->min, setting->max);
    else if (setting->min != 0 || setting->max != 0)
        fprintf(out, "%sa number", joint);
    fprintf(out, " (default: %s)\n", setting->initial);
}

void qs_print_help(FILE *out, const qs_command *command)
{
    fprintf(out, "Usage: quadsweep %s %s [OPTIONS]\n\n%s\n\nOptions:\n", command->name,
            command->operands, command->description);
    bool takes_settings = false;
    for (const qs_option *option = command->options; option->name; option++) {
        print_option(out, option);
        takes_settings |= strcmp(option->name, "set") == 0;
    }
    if (takes_settings) {
        fputs("\nSettings, for --set pipeline.NAME=VALUE:\n", out);
        for (size_t i = 0; qs_setting_at(i); i++)
            print_setting(out, qs_setting_at(i));
    }
    fputs("\nExamples:\n", out);
    for (const qs_example *example = command->examples; example->purpose; example++)
        print_example(out, command, example);
    print_exit_codes(out);
}

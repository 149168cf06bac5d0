#include "listing/control.h"

Control control_decode(Encoding encoding)
{
    uint32_t bits = encoding_control(encoding);
    return (Control){.stall = bits & 15,
                     .yields = !(bits >> 4 & 1),
                     .write_barrier = bits >> 5 & 7,
                     .read_barrier = bits >> 8 & 7,
                     .wait_mask = bits >> 11 & 63,
                     .reuse_mask = bits >> 17 & 15};
}

char *control_describe(Control control)
{
    GString *text = g_string_new("");
    g_string_append_printf(text, "stall %u%s", control.stall, control.yields ? ", yield" : "");
    if (control.write_barrier != NO_BARRIER)
        g_string_append_printf(text, ", write barrier %u", control.write_barrier);
    if (control.read_barrier != NO_BARRIER)
        g_string_append_printf(text, ", read barrier %u", control.read_barrier);
    g_string_append(text, control.wait_mask ? ", waits for" : "");
    for (unsigned barrier = 0; barrier < BARRIER_COUNT; barrier++)
        if (control.wait_mask >> barrier & 1)
            g_string_append_printf(text, " %u", barrier);
    return g_string_free(text, FALSE);
}

char *control_code(Control control)
{
    const char *barriers = "0123456-";
    char waits[BARRIER_COUNT + 1] = "";
    for (unsigned barrier = 0; barrier < BARRIER_COUNT; barrier++)
        waits[barrier] = barriers[control.wait_mask >> barrier & 1 ? barrier : NO_BARRIER];
    return g_strdup_printf("%2u%c w%c r%c %s", control.stall, control.yields ? 'y' : ' ',
                           barriers[control.write_barrier], barriers[control.read_barrier], waits);
}

bool control_is_known(const Kernel *kernel)
{
    enum { FIRST_SM = 70, LAST_SM = 121 };
    return kernel->code && kernel->module->cubin->sm >= FIRST_SM &&
           kernel->module->cubin->sm <= LAST_SM;
}

/* Where each form finds a kernel's lines. */
#include "listing/kernel.h"

static GArray *count_from(uint32_t first, uint32_t count)
{
    GArray *indices = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), count);
    g_array_set_size(indices, count);
    for (uint32_t i = 0; i < count; i++)
        g_array_index(indices, uint32_t, i) = first + i;
    return indices;
}

static GArray *ptx_indices(const Kernel *kernel, Form form G_GNUC_UNUSED)
{
    return kernel_ptx_lines(kernel);
}

static FormLine ptx_form_line(const Kernel *kernel, Form form G_GNUC_UNUSED, uint32_t number)
{
    const PtxLine *line = ptx_line(kernel->module->ptx, number);
    return (FormLine){.text = line->text,
                      .number = number,
                      .frame = line->frame,
                      .statement = line->statement,
                      .continues = line->statement != number};
}

static GArray *sass_indices(const Kernel *kernel, Form form G_GNUC_UNUSED)
{
    return count_from(0, kernel->length);
}

static FormLine sass_line(const Kernel *kernel, Form form G_GNUC_UNUSED, uint32_t index)
{
    const Instruction *each = kernel_instruction(kernel, index);
    return (FormLine){.text = each->text,
                      .number = each->address,
                      .frame = each->frame,
                      .statement = ptx_line(kernel->module->ptx, each->ptx_line)->statement};
}

static GArray *text_indices(const Kernel *kernel, Form form)
{
    return count_from(1, kernel->texts[form] ? kernel->texts[form]->len : 0);
}

static FormLine text_form_line(const Kernel *kernel, Form form, uint32_t number)
{
    return g_array_index(kernel->texts[form], FormLine, number - 1);
}

const FormType basic_forms[FORM_COUNT] = {
    [FORM_SOURCE] = {.name = "Source"},
    [FORM_PTX] = {.name = "PTX",
                  .has_statements = true,
                  .indices = ptx_indices,
                  .line = ptx_form_line},
    [FORM_SASS] = {.name = "SASS",
                   .has_statements = true,
                   .indices = sass_indices,
                   .line = sass_line},
};

const FormType text_form = {.indices = text_indices, .line = text_form_line};

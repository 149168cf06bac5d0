/* Where each form finds a kernel's lines. */
#pragma once

#include "listing/kernel.h"

extern const FormType basic_forms[FORM_COUNT];
/* For plain lines that the kernels hold, such as an intermediate language. It has no name. */
extern const FormType text_form;

/* The mouse, for terminal.c. */
#pragma once

#include "ui/term/terminal.h"

void mouse_start(void);
/* Off while another program has the terminal. */
void mouse_use_long_reports(bool is_on);
/* False if the key code that curses gave begins no click and no turn of the wheel. */
bool mouse_read(int code, Event *event);

/* Forwards to the limits of the machine. */
#pragma once

#include "base/resources.h"

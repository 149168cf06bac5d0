/* A sanitizer's fault in terms of a listing. */
#pragma once

#include "listing/listing.h"
#include "run/sanitizer.h"

/* Finds a fault's kernel and instruction, taking the listing to be the code that ran. */
void fault_place(Fault *fault, const Listing *listing);
/* "k.cu:7 <- k.cu:13": by its instruction if it has one, else as the tool gave it. */
char *fault_describe_place(const Fault *fault, const Listing *listing, const char *arrow);
/* "Invalid write of size 4 bytes (2 times)" */
char *fault_describe(const Fault *fault);

/* Derived types and descriptors as C structs. */
#pragma once

#include "backend/c/state.h"

/* Defines the structs of the unit's variables and procedures. It comes before any name is chosen.
 */
void c_register_types(CWriter *writer, const Unit *unit);

/* The type that holds a variable: a descriptor, a pointer, or that of one element. */
const char *c_object_type(CWriter *writer, const Symbol *symbol);
const char *c_pointer_to(CWriter *writer, const char *type);
const char *c_declarator(CWriter *writer, const char *type, const char *name);

/* The tag of the descriptor of such an array. */
const char *c_array_tag(CWriter *writer, Type type, int rank);

/* The macro that finds an element of the array in its descriptor. It takes the descriptor, for a
 * CHARACTER the length, and the subscripts. */
const char *c_element_macro(CWriter *writer, const Symbol *array);

const char *c_component_name(CWriter *writer, const Symbol *component);
const char *c_field(CWriter *writer, const char *structure, const char *member); /* `.` or `->` */
const char *c_address_of(CWriter *writer, const char *lvalue);

/* gfortran's ABI for procedures. Arguments go by address. The lengths of strings follow them all,
 * by value. The address and length of a CHARACTER result come first. A subroutine with alternate
 * returns gives the number of the one to take. */
#include "backend/c/procedure.h"

#include "backend/c/literal.h"
#include "backend/c/names.h"
#include "backend/c/record.h"
#include "backend/c/usage.h"
#include "frontend/part.h"

const char *c_entry_name(CWriter *writer, const Entry *entry)
{
    return entry->label ? c_labelled_name(writer, entry->label)
                        : c_external_name(writer, entry->name);
}

bool c_has_hidden_length(const Entry *entry, const Symbol *dummy)
{
    return dummy && dummy->type.base == TYPE_CHARACTER && !entry->interoperable;
}

Procedure *c_procedure_named(CWriter *writer, const char *name)
{
    Procedure *procedure = g_hash_table_lookup(writer->procedure_named, name);

    if (!procedure) {
        procedure = NEW(writer->lasting, Procedure);
        procedure->name = name = c_keep(writer, name);
        g_hash_table_insert(writer->procedure_named, (void *)name, procedure);
        g_hash_table_add(writer->globals, (void *)name);
        g_ptr_array_add(writer->procedures, procedure);
    }
    return procedure;
}

Procedure *c_procedure(CWriter *writer, const Symbol *symbol)
{
    Procedure *procedure = g_hash_table_lookup(writer->symbol_procedures, symbol);

    if (!procedure) {
        procedure =
            c_procedure_named(writer, symbol->label ? c_labelled_name(writer, symbol->label)
                                                    : c_external_name(writer, symbol->name));
        g_hash_table_insert(writer->symbol_procedures, (void *)symbol, procedure);
    }
    return procedure;
}

bool c_is_external(const Unit *unit)
{
    return unit->kind != UNIT_PROGRAM && unit->kind != UNIT_MODULE && unit->name &&
           g_ascii_isalpha(unit->name[0]);
}

void c_register_procedures(CWriter *writer, const Unit *unit)
{
    for (guint i = 0; i < unit->entries->len && c_is_external(unit); i++) {
        const Entry *entry = unit->entries->pdata[i];
        Procedure *procedure = c_procedure_named(writer, c_entry_name(writer, entry));

        if (procedure->unit)
            diagnose_error(writer->diagnostics, entry->span, "%s is defined twice", entry->name);
        procedure->unit = unit;
        procedure->entry = entry;
        procedure->mentioned |= entry->label != NULL;
    }
    for (guint i = 0; i < unit->symbols->len; i++) {
        const Symbol *symbol = unit->symbols->pdata[i];

        if (symbol->kind == SYMBOL_PROCEDURE && symbol->dummy) {
            const char *stem = c_lower(writer, c_concat(writer, unit->name, "_", symbol->name));
            Procedure *type = c_procedure_named(writer, c_static_name(writer, stem));

            type->is_type = true;
            g_hash_table_insert(writer->symbol_procedures, (void *)symbol, type);
        } else if (symbol->kind == SYMBOL_PROCEDURE) {
            c_procedure(writer, symbol);
        }
    }
}

static bool is_read_only(CWriter *writer, const Unit *unit, const Symbol *dummy)
{
    const Usage *usage = usage_of(writer, unit->body);

    if (dummy->type.record && dummy->intent == INTENT_OUT)
        return false;
    return usage->complete && !use_of(usage, dummy)->written && !dummy->is_volatile;
}

bool c_argument_is_read_only(CWriter *writer, const Expr *call, int index)
{
    if (call->symbol->in_runtime)
        return false;

    const Procedure *callee = c_procedure(writer, call->symbol);

    if (!callee->unit || (guint)call->count != callee->entry->dummies->len)
        return false;
    for (int i = 0; i < index; i++)
        if ((call->operands[i]->kind == EXPR_LABEL) != !callee->entry->dummies->pdata[i])
            return false;

    const Symbol *dummy = callee->entry->dummies->pdata[index];

    return dummy && dummy->kind == SYMBOL_VARIABLE && is_read_only(writer, callee->unit, dummy);
}

const char *c_dummy_type(CWriter *writer, const Unit *unit, const Symbol *dummy)
{
    if (dummy->kind == SYMBOL_PROCEDURE)
        return c_concat(writer, c_procedure(writer, dummy)->name, " *");
    if (dummy->by_value)
        return c_concat(writer, c_type(dummy->type), " ");
    if (dummy->result || symbol_is_dynamic(dummy) || dummy->assumed_shape)
        return c_pointer_to(writer, c_object_type(writer, dummy));
    return c_concat(writer, is_read_only(writer, unit, dummy) ? "const " : "", c_type(dummy->type),
                    " *");
}

bool c_result_is_argument(const Symbol *result)
{
    return result && (result->type.base == TYPE_CHARACTER || result->rank > 0);
}

const char *c_result_type(const Entry *entry)
{
    if (c_result_is_argument(entry->result))
        return "void";
    if (entry->result)
        return symbol_is_dynamic(entry->result) ? "void *" : c_type(entry->result->type);
    return list_has(entry->dummies, NULL) ? "int" : "void";
}

void c_set_signature(CWriter *writer, Procedure *procedure, Signature signature)
{
    procedure->signature = (Signature){signature.result, arena_list(writer->lasting)};
    for (guint i = 0; i < signature.parameters->len; i++)
        g_ptr_array_add(procedure->signature.parameters,
                        (void *)c_keep(writer, signature.parameters->pdata[i]));
}

void c_complete_signature(CWriter *writer, Procedure *procedure)
{
    const Entry *entry = procedure->entry;

    if (!entry || procedure->signature.result)
        return;

    GPtrArray *types = arena_list(writer->arena);
    int strings = 0;

    if (c_result_is_argument(entry->result))
        g_ptr_array_add(types, (void *)c_dummy_type(writer, procedure->unit, entry->result));
    if (entry->result && entry->result->type.base == TYPE_CHARACTER)
        g_ptr_array_add(types, "size_t");
    for (guint i = 0; i < entry->dummies->len; i++) {
        const Symbol *dummy = entry->dummies->pdata[i];

        if (dummy) {
            g_ptr_array_add(types, (void *)(dummy->by_value
                                                ? c_type(dummy->type)
                                                : c_dummy_type(writer, procedure->unit, dummy)));
            strings += c_has_hidden_length(entry, dummy);
        }
    }
    while (strings-- > 0)
        g_ptr_array_add(types, "size_t");
    c_set_signature(writer, procedure, (Signature){c_result_type(entry), types});
}

const char *c_signature_text(CWriter *writer, Signature signature, const char *name)
{
    bool any = signature.result && signature.parameters->len > 0;

    return c_concat(writer, signature.result ? signature.result : "void", " ", name, "(",
                    any ? c_join(writer, signature.parameters, ", ") : "void", ")");
}

void c_write_procedure_types(CWriter *writer)
{
    for (guint i = 0; i < writer->procedures->len; i++) {
        const Procedure *type = writer->procedures->pdata[i];

        if (type->is_type)
            c_line(writer, "typedef %s;", c_signature_text(writer, type->signature, type->name));
    }
    c_blank_line(writer);
}

void c_write_prototypes(CWriter *writer)
{
    for (guint i = 0; i < writer->procedures->len; i++) {
        Procedure *procedure = writer->procedures->pdata[i];

        if (!procedure->mentioned || procedure->is_type)
            continue;
        c_complete_signature(writer, procedure);

        bool is_static = procedure->unit && procedure->unit->file_scope;

        c_line(writer, "%s%s%s%s;", writer->puns && procedure->unit ? "TYPE_BARRIER " : "",
               !is_static          ? ""
               : procedure->called ? "static "
                                   : "__attribute__((unused)) static ",
               c_signature_text(writer, procedure->signature, procedure->name),
               is_static ? "" : c_linker_name(writer, procedure->name));
    }
    c_blank_line(writer);
}

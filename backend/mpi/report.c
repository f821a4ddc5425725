/* Prints the notes, as text and as JSON. */
#include "backend/mpi/report.h"

#include "backend/mpi/distribute.h"
#include "backend/page/json.h"

static const char *const kind_names[] = {
    [MESSAGE_HALO] = "halo",           [MESSAGE_SHIFT] = "shift",
    [MESSAGE_BROADCAST] = "broadcast", [MESSAGE_TRANSPOSE] = "transpose",
    [MESSAGE_GATHER] = "gather",       [MESSAGE_SCATTER] = "scatter",
    [MESSAGE_REDUCTION] = "reduction", [MESSAGE_SCAN] = "scan",
    [MESSAGE_RELAY] = "relay",         [MESSAGE_REMAP] = "remap",
    [MESSAGE_ELEMENT] = "element",
};
static const char *const moment_names[] = {
    [SENT_BEFORE] = "before", [SENT_DURING] = "during", [SENT_AFTER] = "after"};
static const char *const sharing_names[] = {
    [SHARING_PARALLEL] = "parallel",     [SHARING_SCAN] = "scan",
    [SHARING_IN_TURN] = "in turn",       [SHARING_OWNER] = "owner",
    [SHARING_EVERYWHERE] = "everywhere", [SHARING_FIRST] = "first",
};

static bool is_selected(const Selection *selection, const Note *note)
{
    return selects_unit(selection, note->unit) &&
           (selection->line == 0 || selection->line == span_line(note->span)) &&
           (!selection->serial || note->sharing > SHARING_SCAN);
}

static void print_note(const Note *note, Terminal terminal)
{
    g_autofree char *heading = g_strdup_printf("line %d: %s", span_line(note->span), note->how);

    print_paragraph(terminal, 2, "", heading);
    if (note->obstacle)
        print_paragraph(terminal, 4, "because", note->obstacle);
    for (guint i = 0; i < note->messages->len; i++) {
        const Message *message = &g_array_index(note->messages, Message, i);
        g_autofree char *text = g_strdup_printf("%s of %s: %s", kind_names[message->kind],
                                                message->elements, message->cost);

        print_paragraph(terminal, 4, moment_names[message->when], text);
    }
}

void report_messages_text(const GPtrArray *notes, const Selection *selection, Terminal terminal)
{
    const Unit *unit = NULL;

    for (guint i = 0; i < notes->len; i++) {
        const Note *note = notes->pdata[i];

        if (!is_selected(selection, note))
            continue;
        if (note->unit != unit) {
            g_autofree char *heading = g_strdup_printf("Messages of %s", note->unit->name);

            g_string_append_c(terminal.out, '\n');
            print_inked(terminal, INK_BOLD, heading);
            g_string_append_c(terminal.out, '\n');
        }
        unit = note->unit;
        print_note(note, terminal);
    }
    if (notes->len == 0)
        g_string_append(
            terminal.out,
            "\nNo statement touches a distributed array, so every rank runs all of the program.\n");
}

static json_t *note_json(const Note *note)
{
    json_t *messages = json_array();

    for (guint i = 0; i < note->messages->len; i++) {
        const Message *message = &g_array_index(note->messages, Message, i);

        json_array_append_new(
            messages,
            json_pack("{ss ss so so so}", "kind", kind_names[message->kind], "when",
                      moment_names[message->when], "variable", json_text(message->variable),
                      "elements", json_text(message->elements), "cost", json_text(message->cost)));
    }
    return json_pack("{si ss so so so}", "line", span_line(note->span), "runs",
                     sharing_names[note->sharing], "how", json_text(note->how), "reason",
                     json_text(note->obstacle), "messages", messages);
}

void report_messages_json(const GPtrArray *notes, const Selection *selection, const GArray *units)
{
    for (guint i = 0; i < units->len; i++) {
        UnitJson unit = g_array_index(units, UnitJson, i);
        json_t *own = json_array();

        for (guint k = 0; k < notes->len; k++) {
            const Note *note = notes->pdata[k];

            if (note->unit == unit.unit && is_selected(selection, note))
                json_array_append_new(own, note_json(note));
        }
        json_object_set_new(unit.keys, "distribution", own);
    }
}

#include "makes/schema_steps.h"

bool read_steps(schema *self, const document_item *list, transform_list *steps)
{
    for (const document_item *item = first_entry(list); item; item = next_entry(list, item)) {
        size_t step = TRANSFORM_REWRITE;
        if (steps->count == MOST_TRANSFORMS) {
            return schema_expected(self, list, "up to 16 steps");
        }
        if (item->kind != ITEM_MAP && !read_keyword(self, item, transform_names, &step)) {
            return false;
        }
        if (step == TRANSFORM_WORDS && self->kind->words.count == 0) {
            return document_fail(self->error, item->line, "this step needs a list in 'words'");
        }
        steps->steps[steps->count++] = (transform)step;
    }
    return true;
}

static const char *objection_to_rewrite(const rewrite_rule *rule, const document_item *map)
{
    const bool subtracts = document_find(map, "minus") != NULL;
    if (subtracts != (document_find(map, "base") != NULL) ||
        (subtracts && document_find(map, "xor"))) {
        return "give either xor, or minus with its base";
    }
    const size_t group_bits = rule->table.count ? bits_to_count(rule->table.count) : 1;
    const size_t word_bits = rule->table.count ? rule->table.width : 1;
    if (rule->from.count % group_bits != 0 ||
        rule->from.count / group_bits * word_bits != rule->set.count) {
        return rule->table.count ? "the table's words for the groups of from must just fill set"
                                 : "set and from need as many bits each";
    }
    if (rule->minus.count > rule->set.count) {
        return "xor and minus take no more bits than set has";
    }
    return rule->minus.count % bits_to_count(rule->base) == 0 ? NULL : "minus needs whole digits";
}

static bool read_rewrite(schema *self, const document_item *map, rewrite_rule *rule)
{
    static const char *const keys[] = {"set",  "from",   "table", "xor", "minus",
                                       "base", "invert", "when",  NULL};
    rule->base = 2;
    if (!has_only_keys(self, map, keys) || !has_key(self, map, "set") ||
        !read_choice(self, document_find(map, "set"), &rule->set)) {
        return false;
    }
    rule->from = rule->set;
    if (!read_choice(self, document_find(map, "from"), &rule->from) ||
        !read_words(self, document_find(map, "table"), &rule->table) ||
        !read_choice(self, document_find(map, "xor"), &rule->minus) ||
        !read_choice(self, document_find(map, "minus"), &rule->minus) ||
        !read_count(self, document_find(map, "base"), 2, MOST_BASE, &rule->base) ||
        !read_flag(self, document_find(map, "invert"), &rule->invert) ||
        !read_tests(self, document_find(map, "when"), false, &rule->when)) {
        return false;
    }
    const char *objection = objection_to_rewrite(rule, map);
    return !objection || document_fail(self->error, map->line, "%s", objection);
}

bool read_rewrites(schema *self, const document_item *list, size_t bit_count, transform_list *steps)
{
    transform_list earlier = *steps;
    earlier.count = 0;
    for (const document_item *item = first_entry(list); item;
         item = next_entry(list, item), earlier.count++) {
        if (item->kind != ITEM_MAP) {
            continue;
        }
        self->bit_count = transformed_count(&earlier, self->kind->words, bit_count);
        rewrite_rule *rule = schema_allocate(self, sizeof *rule);
        if (!rule || !read_rewrite(self, item, rule)) {
            return false;
        }
        steps->rewrites[earlier.count] = rule;
    }
    return true;
}

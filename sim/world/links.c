#include "world/links.h"

bool qs_links_restart(qs_links *links, size_t body_count)
{
    for (size_t word = 0; links->pool.count > 1 && word < links->owners.count; word++) {
        uint32_t owner;
        QS_EACH_BIT (owner, links->owners.items[word], word)
            links->first.items[owner] = 0;
        links->owners.items[word] = 0;
    }
    size_t words = qs_words_for(body_count);
    if (!QS_RESERVE(&links->pool, 1) || !QS_RESERVE(&links->first, body_count) ||
        !QS_RESERVE(&links->owners, words))
        return false;
    links->pool.count = 1;
    while (links->first.count < body_count)
        links->first.items[links->first.count++] = 0;
    while (links->owners.count < words)
        links->owners.items[links->owners.count++] = 0;
    return true;
}

void qs_links_free(qs_links *links)
{
    free(links->pool.items);
    free(links->first.items);
    free(links->owners.items);
}

// Box2D 2.4's b2DynamicTree. Pairs of fat boxes are kept from frame to frame, each box is stretched
// along its body's path, and only a body that leaves its box touches the tree.
#include "peer.h"

#include <box2d/b2_dynamic_tree.h>

#include <algorithm>
#include <new>
#include <vector>

namespace
{

class Index
{
  public:
    Index(const crowd &indexed, double frames)
        : bodies(indexed), stretch(frames), fat(bodies.moving_count), proxies(bodies.moving_count),
          escaped(bodies.count)
    {
        for (uint32_t i = bodies.moving_count; i < bodies.count; i++)
            remember_owner(fixed, fixed.tree.CreateProxy(box_along(i, {0, 0}, 0, 0), nullptr), i);
        for (uint32_t i = 0; i < bodies.moving_count; i++) {
            // Start each body at its own point along its box, as it would be in a long game.
            // Otherwise all would leave their boxes in one frame, which a median would not see.
            double spent = stretch * (i % 61) / 61;
            b2AABB box = box_along(i, bodies.moves[i], -spent, stretch - spent);
            proxies[i] = moving.tree.CreateProxy(box, nullptr);
            remember_owner(moving, proxies[i], i);
            note_new_box(i);
        }
        pair_escapees();
    }

    uint64_t count_contacts()
    {
        for (uint32_t i = 0; i < bodies.moving_count; i++) {
            if (!is_inside_its_box(i)) {
                moving.tree.MoveProxy(proxies[i], box_along(i, bodies.moves[i], 0, stretch),
                                      {0, 0});
                note_new_box(i);
            }
        }
        uint64_t contacts = test_kept_pairs();
        size_t kept = pairs.size();
        pair_escapees();
        for (size_t i = kept; i < pairs.size(); i++)
            contacts += touch(pairs[i]);
        return contacts;
    }

  private:
    struct Pair {
        uint32_t a, b;
    };

    struct Tree {
        b2DynamicTree tree;
        std::vector<uint32_t> owners; // by proxy
    };

    struct Query {
        Index &index;
        const Tree &searched;
        uint32_t body;

        bool QueryCallback(int32 proxy)
        {
            // Two escapees find each other; only one of them may record it.
            uint32_t other = searched.owners[size_t(proxy)];
            if (!index.escaped[other] || body < other)
                index.pairs.push_back({body, other});
            return true;
        }
    };

    static void remember_owner(Tree &in, int32 proxy, uint32_t body)
    {
        in.owners.resize(std::max(in.owners.size(), size_t(proxy) + 1));
        in.owners[size_t(proxy)] = body;
    }

    // Holds the body from `first` to `last` frames ahead. Box2D pads it by more than a float's
    // rounding.
    b2AABB box_along(uint32_t body, qs_vec2 move, double first, double last) const
    {
        const circle &shape = bodies.circles[body];
        b2Vec2 from(float(shape.x + move.x * first), float(shape.y + move.y * first));
        b2Vec2 to(float(shape.x + move.x * last), float(shape.y + move.y * last));
        b2Vec2 reach(float(shape.radius), float(shape.radius));
        return {b2Min(from, to) - reach, b2Max(from, to) + reach};
    }

    bool is_inside_its_box(uint32_t body) const
    {
        const circle &shape = bodies.circles[body];
        const b2AABB &box = fat[body];
        return shape.x - shape.radius >= box.lowerBound.x &&
               shape.y - shape.radius >= box.lowerBound.y &&
               shape.x + shape.radius <= box.upperBound.x &&
               shape.y + shape.radius <= box.upperBound.y;
    }

    bool touch(Pair pair) const
    {
        return circles_touch(&bodies.circles[pair.a], &bodies.circles[pair.b]);
    }

    void note_new_box(uint32_t body)
    {
        fat[body] = moving.tree.GetFatAABB(proxies[body]);
        escaped[body] = 1;
        escapees.push_back(body);
    }

    // Also drops the escapees' pairs. Their queries find them again, so no set of pairs is needed.
    uint64_t test_kept_pairs()
    {
        uint64_t contacts = 0;
        size_t kept = 0;
        for (Pair pair : pairs) {
            unsigned stays = (escaped[pair.a] | escaped[pair.b]) ^ 1U;
            pairs[kept] = pair;
            kept += stays;
            contacts += stays & unsigned(touch(pair));
        }
        pairs.resize(kept);
        return contacts;
    }

    void pair_escapees()
    {
        for (uint32_t body : escapees) {
            for (const Tree *searched : {&moving, &fixed}) {
                Query query = {*this, *searched, body};
                searched->tree.Query(&query, fat[body]);
            }
        }
        for (uint32_t body : escapees)
            escaped[body] = 0;
        escapees.clear();
    }

    const crowd &bodies;
    double stretch;
    Tree moving, fixed;
    std::vector<b2AABB> fat; // a copy of the tree's leaves, in the order that we read them
    std::vector<int32> proxies;
    std::vector<uint8_t> escaped; // from its box, in this frame
    std::vector<uint32_t> escapees;
    std::vector<Pair> pairs;
};

void *create(const crowd *bodies, const double knobs[PEER_KNOBS])
{
    return new (std::nothrow) Index(*bodies, knobs[0]);
}

uint64_t count_contacts(void *index)
{
    return static_cast<Index *>(index)->count_contacts();
}

void destroy(void *index)
{
    delete static_cast<Index *>(index);
}

} // namespace

const peer box2d_peer = {
    "Box2D b2DynamicTree",
    {{"stretch_frames", 32, {16, 24, 32, 48, 64, 96, 128, 192}}, {}},
    create,
    count_contacts,
    destroy,
};

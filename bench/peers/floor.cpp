// The least that a frame could cost: move the circles, and copy out pairs that are already known.
#include "scenes.h"

namespace
{

class Floor : public Game
{
  public:
    // Only the number of pairs matters to a copy. A peer counts them in the first frame.
    Floor(const qs_scenario &scenario, const double * /* knobs */) : scene(scenario)
    {
        const double knobs[] = {chipmunk_hash.knobs[0].initial, chipmunk_hash.knobs[1].initial};
        std::unique_ptr<Game> counter(static_cast<Game *>(chipmunk_hash.create(&scenario, knobs)));
        known.resize(counter->step());
    }

    uint64_t step() override
    {
        scene.advance();
        written = known;
        return written.size();
    }

  private:
    Circles scene;
    std::vector<uint64_t> known, written; // two 32-bit bodies each
};

} // namespace

const peer known_pairs = {"floor", {}, create_game<Floor>, step_game, destroy_game};

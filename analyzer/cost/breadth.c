#include "cost/breadth.h"

#include "cost/heat.h"
#include "cost/hot_marks.h"

Breadth breadth_usual(const Facts *facts) {
  Breadth sum = {0};
  double explored = 0, tested = 0;
  for (const Site *site = facts->sites.items; site < facts->sites.items + facts->sites.count; site++) {
    double in_episodes = site_heat(site) - tally_counted_heat(&site->tally);
    double in_tests = tally_tested_heat(&site->tally);
    explored += in_episodes;
    tested += in_tests;
    sum.episodes += in_episodes * site->tally.episodes;
    sum.tests += in_tests * site->tally.tests;
  }
  return (Breadth){explored > 0 ? sum.episodes / explored : 0, tested > 0 ? sum.tests / tested : 0};
}

static double part_of(double uses, double usual) { return uses < usual ? uses / usual : 1; }

double breadth_of_episodes(const Facts *facts, const Tally *tally) {
  return part_of(tally->episodes, facts->usual_breadth.episodes);
}

double counted_heat_by_breadth(const Facts *facts, const Tally *tally) {
  double in_tests = tally_tested_heat(tally);
  return tally_counted_heat(tally) - in_tests + in_tests * part_of(tally->tests, facts->usual_breadth.tests);
}

// The limits on matching V8's log to the source.
#pragma once

enum {
  // How many bytes from its logged position an access is looked for. V8 misplaces one within its statement.
  MAX_MATCH_DISTANCE = 300,
  // How many transitions are followed back from a map. That is more than a fast object has properties.
  MAX_TRANSITIONS = 2000,
};

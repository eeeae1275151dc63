"""What a criterion gets: `pass`, `warn` or `block`. The weights are fitted to these rows too."""

from tests.prose.criteria.labelled import verdict

judge = verdict

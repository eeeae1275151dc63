"""What a criterion gets: `pass`, `warn` or `block`."""

from tests.prose.criteria.labelled import verdict

judge = verdict

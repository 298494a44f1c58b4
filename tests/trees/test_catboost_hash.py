import numpy as np
from catboost import Pool

from interp_lib.trees.readers.catboost import category_hashes


def test_text_of_every_length_hashes_as_catboost_hashes_it():
    rng = np.random.default_rng(0)
    texts = sorted({"".join(rng.choice(list("ab ~é年"), size % 40)) for size in range(400)})
    expected = Pool(np.zeros((len(texts), 1)), group_id=texts).get_group_id_hash() & 0xFFFFFFFF
    np.testing.assert_array_equal(category_hashes(np.array(texts, dtype=object)), expected)

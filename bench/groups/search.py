"""The quickest exact search that each peer has for each kind of rows."""

import timeit

ROWS_PER_CHUNK = 4096


def plain(queries, rows):
    return queries @ rows.T


def widened(queries, rows):
    """PyTorch has no product of mixed dtypes, so this widens as many rows as fit the cache."""
    queries = queries.float()
    return torch.cat([queries @ chunk.float().T for chunk in rows.split(ROWS_PER_CHUNK)], 1)


def in_integers(queries, rows):
    return torch._int_mm(queries, rows.T)


def torch_search(queries, rows, k):
    """Which way is quicker for int8 depends on the CPU."""
    ways = {torch.float32: [plain], torch.float16: [widened], torch.int8: [widened, in_integers]}
    some = rows[: 2 * ROWS_PER_CHUNK]
    score = min(
        ways[rows.dtype], key=lambda way: min(timeit.repeat(lambda: way(queries, some), number=1))
    )

    def search():
        values, indices = score(queries, rows).topk(k)
        return values.float(), indices

    return search


def faiss_index(rows):
    width, metric = rows.shape[1], faiss.METRIC_INNER_PRODUCT
    if rows.dtype == np.uint8:
        index = faiss.IndexBinaryFlat(8 * width)
    elif rows.dtype == np.float32:
        index = faiss.IndexFlatIP(width)
    else:
        kinds = faiss.ScalarQuantizer
        kind = kinds.QT_fp16 if rows.dtype == np.float16 else kinds.QT_8bit_direct_signed
        index = faiss.IndexScalarQuantizer(width, kind, metric)
    index.add(rows if rows.dtype == np.uint8 else rows.astype("float32"))
    return index

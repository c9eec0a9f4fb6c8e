"""What calls into libraries do. A function that is not listed is an algorithm, and so measures."""

import re
from collections.abc import Callable
from dataclasses import replace

from claimtie.readers.code import figures, files, learning, numeric, scoring, standard, tables
from claimtie.readers.code.arithmetic import equality
from claimtie.readers.code.containers import ANY_TEXT, collection, element
from claimtie.readers.code.draws import DISTRIBUTIONS, SEEDING, as_number, draw, generated, scrambled, seed
from claimtie.readers.code.machine import Call, Function, Library, Thing
from claimtie.readers.code.values import (
    COMPUTED,
    NOTHING,
    PLAIN,
    UNKNOWN,
    Box,
    Kind,
    Value,
    computed,
    flat,
    join,
    measured,
    reference,
    sequence,
)
from claimtie.readers.code.vocabulary import terms, words

Handler = Callable[[Call], Value]

DATASET_MODULES = (
    "torchvision.datasets",
    "torchaudio.datasets",
    "torch_geometric.datasets",
    "ogb",
    "keras.datasets",
)


def same(call: Call) -> Value:
    return call.args[0] if call.args else next(iter(call.keywords.values()), PLAIN)


def _equality(call: Call) -> Value:
    return equality(call.machine, call.node, flat(call.argument(0)), flat(call.argument(1)))


def partial(call: Call) -> Value:
    functions = [ref for ref in call.argument(0).refs if isinstance(ref, Function)]
    if not functions:
        return call.argument(0)
    return Value(
        refs=tuple(
            replace(f, bound=(*f.bound, *call.args[1:]), preset=f.preset | call.keywords) for f in functions
        )
    )


def execute(call: Call) -> Value:
    """What exec defines comes from its code."""
    for namespace in call.argument(1).boxes:
        namespace.add(computed(call.args[:1]))
    return PLAIN


def submitted(call: Call) -> Value:
    return call.machine.apply(call.argument(1), call.args[2:], call.keywords, call.node)


def algorithm(call: Call) -> Value:
    inputs = call.inputs
    if words(call.name) & WRITING and (
        target := next((v for v in inputs if any(map(STORED.search, v.strings))), None)
    ):
        return files.record(call, files.paths_of(target), next((v for v in inputs if v is not target), PLAIN))
    if (
        not call.module
        and call.args[0].real is None
        and any(box.shape in {"frame", "object"} for box in call.args[0].boxes)
        and all(flat(value).real is None for value in inputs[1:])
    ):
        return call.args[0]
    for value in inputs:
        if value.made and not value.refs:
            call.machine.flow.inputs.update(value.origins(Kind.TYPED))
    result = computed(inputs or [PLAIN])
    if call.module:
        result.refs = (Thing(f"{call.module}.{call.name}"),)
    return result


def _table(*groups: tuple[Handler, str]) -> dict[str, Handler]:
    return {name: handler for handler, names in groups for name in names.split()}


HANDLERS = _table(
    (
        same,
        "bool array asarray tensor as_tensor from_numpy FloatTensor LongTensor item tolist "
        "numpy cpu cuda to detach double long half astype squeeze unsqueeze flatten ravel reshape "
        "view contiguous to_numpy eval train tqdm iter reversed dumps loads asdict vars groupby "
        "reset_index set_index dropna to_dict to_string transpose pivot pivot_table rename "
        "resolve absolute expanduser abspath Series expand expand_as view_as type_as t repeat "
        "group_by with_columns lazy collect StringIO Table hexdigest result delayed "
        "as_completed round "
        "around compile DataParallel get_peft_model "
        "tabulate permute cycle to_frame unstack",
    ),
    (
        numeric.elementwise,
        "abs sqrt exp log log2 log10 log1p sin cos tanh sigmoid softmax clip clamp minimum maximum "
        "square power pow interp polyval erf accumulate smooth savgol_filter convolve floor ceil "
        "cumsum nan_to_num expit",
    ),
    (
        numeric.reduction,
        "reduce_mean fsum count_nonzero mean nanmean average fmean median std nanstd stdev pstdev "
        "var sem sum nansum max min amax "
        "nanmax ptp percentile quantile",
    ),
    (numeric.position, "argmax argmin idxmax idxmin nanargmax"),
    (numeric.where, "where"),
    (tables.stacked, "column_stack concatenate cat concat stack vstack hstack ConcatDataset"),
    (tables.data_frame, "DataFrame from_dict from_records"),
    (tables.rows, "iterrows itertuples"),
    (tables.dataset, "DataLoader TensorDataset Subset"),
    (partial, "partial"),
    (as_number, "float int"),
    (figures.plot, "plot bar barh errorbar semilogy semilogx"),
    (figures.title, "ylabel set_ylabel title set_title"),
    (figures.save, "savefig"),
    (figures.clear, "show clf"),
    (lambda call: same(call) if flat(call.argument(0)).real is None else computed(call.args), "rolling ewm"),
    (lambda call: sequence(call.args), "align broadcast_arrays"),
    (numeric.extremes, "aminmax"),
    (numeric.optimised, "optimize minimize minimize_scalar fmin gp_minimize"),
    (execute, "exec"),
    (numeric.operator, " ".join(numeric.OPERATORS)),
    (numeric.ordered, "sorted sort sort_values nlargest nsmallest"),
    (tables.mapped, "map"),
    (scrambled, "hash md5 sha1 sha256 crc32"),
    (tables.associated, "corr corrwith corrcoef f_classif f_regression chi2 mutual_info_classif ttest_ind"),
    (learning.rescale, "minmax_scale maxabs_scale scale zscore"),
    (standard.record_type, "namedtuple"),
    (_equality, "eq ne equal array_equal isclose allclose logical_and"),
    (lambda call: element(call.argument(0)), "next"),
    (
        lambda _: PLAIN,
        "isinstance hasattr exists isfile isdir is_file is_dir is_available callable makedirs mkdir",
    ),
    (lambda _: ANY_TEXT, "getcwd strftime isoformat cwd"),
    (standard.length, "len"),
    (standard.counter, "range trange arange linspace"),
    (standard.enumerated, "enumerate"),
    (standard.zipped, "zip product"),
    (standard.as_list, "list tuple set deque"),
    (standard.as_dict, "dict OrderedDict defaultdict SimpleNamespace"),
    (standard.duplicate, "copy deepcopy clone"),
    (standard.attribute, "getattr"),
    (standard.as_text, "str repr"),
    (standard.format_text, "format"),
    (standard.path, "Path joinpath"),
    (standard.renamed_path, "with_suffix with_name dirname"),
    (standard.matching_paths, "glob rglob"),
    (files.open_file, "open"),
    (files.csv_writer, "writer DictWriter"),
    (files.dump, "dump safe_dump"),
    (files.save, "save savez savez_compressed savetxt"),
    (files.show, "print pprint display"),
    (
        files.read,
        "load safe_load loadtxt genfromtxt fromfile read_csv read_json read_parquet read_excel "
        "read_table read_pickle reader DictReader imread loadmat load_dataset load_from_disk "
        "read_h5ad open_dataset",
    ),
    (learning.split, "train_test_split random_split"),
    (learning.cross_validate, "cross_val_score cross_validate cross_val_predict"),
)
METHODS = _table(
    (standard.items, "items keys values"),
    (standard.get, "get pop setdefault"),
    (standard.append, "append extend insert"),
    (standard.update, "update"),
    (standard.joined_text, "join"),
    (standard.edited_text, "lower upper strip title capitalize replace ljust rjust rstrip lstrip"),
    (standard.name_test, "startswith endswith"),
    (standard.add_option, "add_argument"),
    (standard.parse_options, "parse_args parse_known_args"),
    (files.dump, "to_csv to_json to_latex to_markdown to_excel to_parquet to_pickle"),
    (files.read, "read read_text readlines"),
    (files.write, "write write_text writelines"),
    (files.write_rows, "writerow writerows"),
    (files.show, "info warning debug error add_scalar log_metric log_metrics"),
    (learning.fit, "fit partial_fit"),
    (learning.transform, "fit_transform fit_resample"),
    (tables.transform, "transform apply"),
    (tables.some_rows, "sample head tail query drop select filter take"),
    (tables.assign, "assign"),
    (tables.aggregated, "agg aggregate"),
    (submitted, "submit"),
    (learning.backward, "backward"),
    (tables.enriched, "merge map imap imap_unordered fillna"),
    (scoring.score, "score"),
)
NOT_ASKING = ("inverse", "load", "save", "set", "tokenize", "decode", "batch_decode")
FUNCTIONS = _table(
    (numeric.norm, "norm"),
    (
        lambda call: reference(Box("array", rest=PLAIN, born=call.machine.steps)),
        "zeros ones zeros_like ones_like empty empty_like",
    ),
    (lambda call: call.argument(1, "fill_value"), "full full_like"),
    (lambda call: collection(generated(call), standard.SIZE), "FakeData"),
)
QUALIFIED: dict[tuple[str, str], Handler] = {
    ("sys.stdout", "write"): files.show,
    ("asyncio", "run"): same,
    ("asyncio", "gather"): lambda call: collection(join(call.args)),
    ("itertools", "count"): lambda call: standard.counter(replace(call, name="range", args=[])),
    ("dataclasses", "field"): lambda call: call.argument(0, "default"),
    ("omegaconf.OmegaConf", "create"): same,
    ("sklearn.utils", "resample"): tables.some_rows,
    ("os", "getenv"): standard.environment,
    ("os.environ", "get"): standard.environment,
}
WRITING = terms("write save dump export to")
STORED = re.compile(r"\.(?:jsonl?|csv|tsv|txt|ya?ml|parquet|xlsx|ecsv)$")
LOGGING_MODULES = ("logging", "wandb", "mlflow", "loguru")


def call_library(call: Call) -> Value:
    if "random_state" in call.keywords or "seed" in call.keywords:
        seed(call, call.keywords.get("random_state") or call.keywords["seed"])
    folds = (
        call.keywords.get("cv")
        or call.keywords.get("n_splits")
        or (call.argument(0) if call.name.endswith("KFold") else NOTHING)
    )
    if folds is not NOTHING and not folds.refs:
        call.machine.flow.folds.append((call.origin(Kind.SETTING), folds))
    if call.name in SEEDING:
        seed(call, call.args[-1] if call.args else UNKNOWN)
        return reference(Library("random"))
    if _prompts_a_model(call):
        return learning.model_output(call, UNKNOWN, call.inputs[0 if call.module else 1 :])
    handler = (_special_function if call.module else _special_method)(call) or HANDLERS.get(call.name)
    if handler is None and scoring.is_metric(call) and (call.module or not call.args[0].boxes):
        handler = scoring.metric
    if handler is None and _asks_a_model(call):
        handler = _prediction
    result = (handler or algorithm)(call)
    return UNKNOWN if result is NOTHING else result


def _prompts_a_model(call: Call) -> bool:
    fields = {
        *call.keywords,
        *(key for box in call.keywords.get("json", NOTHING).boxes for key in box.fields),
    }
    return (
        "model" in fields
        and bool(fields & {"messages", "prompt", "input", "contents"})
        and call.name != "dict"
    )


def _asks_a_model(call: Call) -> bool:
    """Any other method of a network that is given data."""
    if call.module or call.name.startswith(NOT_ASKING):
        return False
    makers = (thing.name.split(".") for thing in call.things if not thing.name.endswith(".load"))
    names = (parts[-2] if parts[-1] == "from_pretrained" else parts[-1] for parts in makers)
    return any(map(learning.is_model, names)) and flat(call.argument(1)).real is not None


def _special_method(call: Call) -> Handler | None:
    """Methods that their name alone does not identify."""
    name, receiver = call.name, call.args[0]
    if name in DISTRIBUTIONS:
        return draw
    if name in learning.PREDICTING:
        return _prediction
    if name == "join" and receiver.real is not None:
        return tables.enriched
    if name.startswith(("sample", "rsample")) and receiver.real is None and not receiver.boxes:
        return same
    if (
        name in {"update", "compute"}
        and any(words(t.name) & scoring.METRIC_WORDS for t in call.things)
        and not call.keywords
    ):
        return scoring.accumulate
    if name == "evaluate" and call.things and len(call.args) > 2:
        return scoring.score
    if name == "split" and any("Fold" in thing.name or "Split" in thing.name for thing in call.things):
        return learning.folds
    return scoring.metric if name == "compute" and "predictions" in call.keywords else METHODS.get(name)


def _prediction(call: Call) -> Value:
    return learning.model_output(call, call.args[0], call.inputs[1:])


def _special_function(call: Call) -> Handler | None:
    """Functions that are known by their module."""
    name, module = call.name, call.module
    if name in DISTRIBUTIONS and ("random" in module or module == "torch" or name == "rvs"):
        return draw
    if name == "join" and "path" in module:
        return standard.path
    if module.startswith(LOGGING_MODULES) and name.startswith(("info", "warn", "log", "debug", "error")):
        return files.show
    if module.startswith("sklearn.datasets"):
        return generated if name.startswith("make_") else files.read
    if name in FUNCTIONS:
        return FUNCTIONS[name]
    if module.startswith(DATASET_MODULES) or (name == "open" and "Image" in module):
        return files.read
    if name not in HANDLERS and _reads_data(call):
        return files.read
    if module == "time" and name in {"time", "perf_counter", "monotonic", "process_time"}:
        return lambda call: measured([COMPUTED, call.origin(Kind.SCORE)])
    if name in {"split", "array_split"} and module in {"numpy", "torch"}:
        return tables.pieces
    if module == "math" or module.startswith("torch.distributions") or name == "NormalDist":
        return draw if module != "math" else HANDLERS.get(name, numeric.elementwise)
    return QUALIFIED.get((module, name))


def _reads_data(call: Call) -> bool:
    """Any library's reader, known by its name or by the path that it is given."""
    if (
        learning.is_model(f"{call.module.rpartition('.')[2]} {call.name.replace('load', '')}")
        or "pretrained" in call.name
    ):
        return False
    if call.module in {"os", "re"} or call.module.startswith(
        ("os.", "shutil", "sys", "subprocess", "logging", "matplotlib")
    ):
        return False
    by_name = call.name.endswith("read") or call.name.startswith(
        ("read", "load", "from_file", "fetch", "scan_")
    )
    by_path = (
        call.name.islower()
        and any("/" in path for path in call.argument(0).strings)
        and "save" not in call.name
    )
    return by_name or by_path or call.module.endswith("datasets")


def call_object(call: Call, called_as: str) -> Value:
    """Calling a library's object: a network gives model output, and a tokenizer or a loss does not."""
    names = [thing.name for thing in call.things]
    if len(call.args) > 2 and any(name.startswith(("torchmetrics", "keras.metrics")) for name in names):
        return scoring.metric(call)
    if learning.is_model(called_as) or (
        any(map(learning.is_model, names)) and not words(called_as) & learning.NOT_MODELS
    ):
        return learning.model_output(call, call.args[0], call.inputs[1:])
    if "joblib.Parallel" in names:
        return call.argument(1)
    generated = call.args[0].has(Kind.MODEL) and not names
    return computed(call.inputs if generated else call.inputs[1:] or call.inputs)

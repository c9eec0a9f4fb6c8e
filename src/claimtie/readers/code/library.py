"""What calls into libraries do. A function that is not listed is an algorithm, and so measures."""

import ast
from collections.abc import Callable
from dataclasses import replace

from claimtie.readers.code import files, learning, standard
from claimtie.readers.code.arithmetic import EXTREMES, SPREADS, equality
from claimtie.readers.code.containers import ANY_TEXT, collection, element, frame, subset
from claimtie.readers.code.machine import Call, Function, Library, Seeding, Thing
from claimtie.readers.code.values import (
    DRAWN,
    HOLE,
    NOTHING,
    PLAIN,
    UNKNOWN,
    Box,
    Kind,
    Origin,
    Value,
    combine,
    computed,
    flat,
    join,
    measured,
    reference,
    sequence,
    steer,
)
from claimtie.readers.code.vocabulary import terms, words

Handler = Callable[[Call], Value]

DISTRIBUTIONS = terms(
    "normal uniform gauss randn rand random randint integers beta betavariate binomial poisson exponential "
    "expovariate gamma lognormal lognormvariate normalvariate triangular standard_normal random_sample randrange "
    "laplace dirichlet multivariate_normal bernoulli rand_like randn_like rvs choice choices"
)
ARRAY_DRAWS = terms("randn rand rand_like randn_like random random_sample standard_normal")
"""Their arguments give a shape, and no centre or spread."""
SEEDING = terms(
    "seed manual_seed manual_seed_all set_seed seed_everything default_rng RandomState Random PRNGKey"
)
DATASET_MODULES = (
    "torchvision.datasets",
    "torchaudio.datasets",
    "torch_geometric.datasets",
    "ogb",
    "keras.datasets",
)


def draw(call: Call) -> Value:
    args = call.args if call.module else call.args[1:]
    if call.name.startswith("choice") and args and flat(args[0]).real is not None:
        return subset(flat(args[0]), PLAIN)
    shaped = call.name in ARRAY_DRAWS
    count = 1 if call.name.startswith("choice") or call.name in {"poisson", "exponential", "dirichlet"} else 2
    bulk = "size" in call.keywords or "k" in call.keywords or len(args) > (0 if shaped else count)
    centres = (
        []
        if shaped
        else [
            *args[:count],
            *(v for k, v in call.keywords.items() if k in {"loc", "scale", "p", "low", "high"}),
        ]
    )
    if call.name in {"randint", "integers", "randrange"}:
        centres = [centre for centre in centres if flat(centre).real is None]
    role = "stand-in" if call.machine.fallback else ""
    chance = Value(made=frozenset({call.origin(Kind.SAMPLE if bulk else Kind.DRAW, role)}))
    if bulk:
        chance.lineage = frozenset({object()})
        chance.rows = (object(),)
    result = combine([chance, *centres])
    if result.has(Kind.SCORE) and call.name in {"normal", "gauss", "uniform"}:
        return result.marked(call.origin(Kind.ADJUSTED, "draw"))
    return result


def seed(call: Call, value: Value) -> None:
    loops = tuple(loop for loop, _, _ in call.machine.loops)
    call.machine.flow.seedings.append(Seeding(call.origin(Kind.SETTING), flat(value), loops))


def same(call: Call) -> Value:
    return call.args[0] if call.args else next(iter(call.keywords.values()), PLAIN)


def elementwise(call: Call) -> Value:
    value = call.argument(0)
    if value.boxes and not call.module:
        return value
    result = combine(call.args or [PLAIN])
    if result.real is None and call.name in {"square", "abs"} and result.has(Kind.SAMPLE):
        return computed([result])
    result.statistic = value.statistic
    return result


def reduction(call: Call) -> Value:
    whole = call.argument(0)
    if any(box.shape == "frame" for box in whole.boxes):
        return whole
    if call.module and call.name in {"max", "min"} and len(call.args) > 1:
        result = combine(call.args) if call.module != "torch" else combine(call.args[:1])
        result.statistic = next((arg.statistic for arg in call.args if arg.statistic), None)
        if call.machine.loops and _keeps_the_best(call):
            return result.marked(*learning.chosen(call.machine, call.node, result))
        return result
    content = flat(whole)
    across_methods = any(box.by_name or len(box.fields) > 1 for box in whole.boxes)
    marks = []
    if call.name in {"max", "min", "amax", "nanmax"} and _across_settings(whole):
        marks = learning.chosen(call.machine, call.node, _ranked(call))
    if "key" in call.keywords:
        return _picked(element(whole), marks)
    result = combine([content])
    for box in whole.boxes:
        result = steer(result, box.extent) if not result.has(Kind.TYPED, *DRAWN) else result
    if call.name in {"mean", "sum", "average", "nanmean"} and content.real and len(content.lineage) > 1:
        marks.append(call.origin(Kind.SCORE))
    result = result.marked(*marks)
    if call.name in EXTREMES | SPREADS | {"min"} and not across_methods:
        result.statistic = (call.name, content)
    return result


def _keeps_the_best(call: Call) -> bool:
    """max(best, score) does, and max(0, score) only clips."""
    args = call.node.args if isinstance(call.node, ast.Call) else []
    carried = any(arg.made is not None or arg.has(Kind.CHOSEN) for arg in call.args)
    return call.module == "builtins" and carried and not any(isinstance(arg, ast.Constant) for arg in args)


def _across_settings(whole: Value) -> bool:
    """Naming the best of several reported methods selects nothing."""
    keys = [key for box in whole.boxes for key in box.fields]
    listed_settings = flat(whole).real is None
    swept = listed_settings or any(box.swept for box in whole.boxes)
    return swept and not any(isinstance(key, str) and HOLE not in key for key in keys)


def _ranked(call: Call) -> Value:
    """The numbers by which max, min or sorted ranks."""
    key = call.keywords.get("key", NOTHING)
    if any(isinstance(ref, Function) for ref in key.refs):
        return flat(call.machine.apply(key, [element(call.argument(0))], {}, call.node))
    if key is not NOTHING:
        return flat(call.argument(0))
    first = element(call.argument(0))
    leading = [box.fields[0] for box in first.boxes if 0 in box.fields]
    return flat(join(leading) if leading else call.argument(0))


def _picked(item: Value, marks: list[Origin]) -> Value:
    if not marks:
        return item
    chooser = Value(real=frozenset(marks))
    copies = tuple(
        replace(box, fields={key: steer(value, chooser) for key, value in box.fields.items()})
        for box in item.boxes
    )
    return Value(item.real, item.made, refs=copies) if copies else steer(item, chooser)


def position(call: Call) -> Value:
    """argmax and the like."""
    whole = call.argument(0)
    content = flat(whole)
    if content.real is not None and not content.has(Kind.SCORE):
        return combine([content])
    marks = learning.chosen(call.machine, call.node, content) if _across_settings(whole) else []
    return computed([whole]).marked(*marks)


def where(call: Call) -> Value:
    if len(call.args) < 3:
        return computed(call.args)
    if any(flat(arg).real is not None for arg in call.args[1:]):
        return steer(combine(call.args[1:]), flat(call.args[0]))
    return combine(call.args)


def stacked(call: Call) -> Value:
    parts = call.args[0] if len(call.args) == 1 or call.argument(0).boxes else sequence(call.args)
    if call.name == "concat" and element(parts).boxes:
        return element(parts)
    whole = flat(parts)
    if len(parts.boxes) == 1 and len(parts.boxes[0].fields) > 1 and whole.real is not None:
        return measured(combine(parts.boxes[0].values()).real or ())
    return whole if whole is not NOTHING else UNKNOWN


def data_frame(call: Call) -> Value:
    return frame(call.argument(0, "data"), call.keywords.get("columns", NOTHING))


def rows(call: Call) -> Value:
    row = call.args[0] if call.args[0].boxes else element(call.args[0])
    return collection(sequence([PLAIN, row]) if call.name == "iterrows" else row, standard.SIZE)


def dataset(call: Call) -> Value:
    if call.name == "TensorDataset":
        return collection(sequence(call.args), standard.SIZE)
    value = call.argument(0, "dataset")
    if any(box.shape == "object" for box in value.boxes):
        item = call.machine.apply(call.machine.attribute(value, "__getitem__"), [PLAIN], {}, call.node)
        return collection(item, standard.SIZE)
    return subset(value, call.argument(1)) if call.name == "Subset" and value.real is not None else value


def _equality(call: Call) -> Value:
    return equality(call.machine, call.node, flat(call.argument(0)), flat(call.argument(1)))


def partial(call: Call) -> Value:
    functions = [ref for ref in call.argument(0).refs if isinstance(ref, Function)]
    if not functions or call.keywords:
        return call.argument(0) if not functions else UNKNOWN
    return Value(refs=tuple(replace(ref, bound=(*ref.bound, *call.args[1:])) for ref in functions))


def mapped(call: Call) -> Value:
    if call.module != "builtins":
        return computed(call.inputs)
    item = call.machine.apply(call.argument(0), [element(arg) for arg in call.args[1:]], {}, call.node)
    return collection(item)


def generated(call: Call) -> Value:
    """scikit-learn's make_classification and its kin."""
    origins, table = [call.origin(Kind.SAMPLE, "stand-in" if call.machine.fallback else "")], (object(),)
    return sequence(Value(made=frozenset(origins), lineage=frozenset({object()}), rows=table) for _ in "Xy")


def algorithm(call: Call) -> Value:
    inputs = call.inputs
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
    (same, "float int bool array asarray tensor as_tensor from_numpy FloatTensor LongTensor item tolist numpy cpu "
     "cuda to detach double long half astype squeeze unsqueeze flatten ravel reshape view contiguous to_numpy eval "
     "train tqdm iter sorted reversed dumps loads asdict vars groupby reset_index set_index sort_values agg dropna "
     "fillna to_dict to_string transpose pivot pivot_table rename drop resolve absolute expanduser abspath Series "
     "round around compile DataParallel get_peft_model tabulate permute cycle to_frame unstack"),
    (elementwise, "abs sqrt exp log log2 log10 log1p sin cos tanh sigmoid softmax clip clamp minimum maximum square "
     "power pow floor ceil cumsum nan_to_num expit"),
    (reduction, "mean nanmean average fmean median std nanstd stdev pstdev var sem sum nansum max min amax nanmax "
     "ptp percentile quantile"),
    (position, "argmax argmin idxmax idxmin nanargmax"),
    (where, "where"),
    (stacked, "concatenate cat concat stack vstack hstack ConcatDataset"),
    (data_frame, "DataFrame from_dict from_records"),
    (rows, "iterrows itertuples"),
    (dataset, "DataLoader TensorDataset Subset"),
    (partial, "partial"),
    (mapped, "map"),
    (_equality, "eq ne equal array_equal isclose allclose logical_and"),
    (lambda call: element(call.argument(0)), "next"),
    (lambda _: PLAIN, "isinstance hasattr exists isfile isdir is_file is_dir is_available callable makedirs mkdir"),
    (lambda _: ANY_TEXT, "getenv getcwd strftime isoformat cwd"),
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
    (files.read, "load safe_load loadtxt genfromtxt fromfile read_csv read_json read_parquet read_excel read_table "
     "read_pickle reader DictReader imread loadmat load_dataset load_from_disk read_h5ad open_dataset"),
    (learning.split, "train_test_split random_split"),
    (learning.cross_validate, "cross_val_score cross_validate cross_val_predict"),
)  # fmt: skip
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
    (learning.transform, "transform fit_transform fit_resample"),
    (learning.score, "score"),
)
LOGGING_MODULES = ("logging", "wandb", "mlflow", "loguru")


def call_library(call: Call) -> Value:
    if "random_state" in call.keywords or "seed" in call.keywords:
        seed(call, call.keywords.get("random_state") or call.keywords["seed"])
    if call.name in SEEDING:
        seed(call, call.args[-1] if call.args else UNKNOWN)
        return reference(Library("random"))
    handler = _special(call) or (None if call.module else METHODS.get(call.name)) or HANDLERS.get(call.name)
    if handler is None and learning.is_metric(call) and (call.module or not call.args[0].boxes):
        handler = learning.metric
    result = (handler or algorithm)(call)
    return UNKNOWN if result is NOTHING else result


def _special(call: Call) -> Handler | None:
    """Calls that their name alone does not identify."""
    name, module = call.name, call.module
    if name in DISTRIBUTIONS and (not module or "random" in module or module == "torch" or name == "rvs"):
        return draw
    if not module:
        if name in learning.PREDICTING or (name == "create" and "model" in call.keywords):
            return lambda call: learning.model_output(call, call.args[0], call.inputs[1:])
        if name == "split" and any("Fold" in thing.name or "Split" in thing.name for thing in call.things):
            return learning.folds
        return learning.metric if name == "compute" and "predictions" in call.keywords else None
    if name == "join" and "path" in module:
        return standard.path
    if module.startswith(LOGGING_MODULES) and name.startswith(("info", "warn", "log", "debug", "error")):
        return files.show
    if module.startswith("sklearn.datasets"):
        return generated if name.startswith("make_") else files.read
    if module.startswith(DATASET_MODULES) or (name == "open" and "Image" in module):
        return files.read
    if name == "norm":
        return _norm
    if name in {"zeros", "ones", "zeros_like", "ones_like", "empty"}:
        return lambda call: reference(Box("array", rest=PLAIN, born=call.machine.steps))
    if name in {"full", "full_like"}:
        return lambda call: call.argument(1, "fill_value")
    return (lambda _: ANY_TEXT) if module == "os.environ" else None


def _norm(call: Call) -> Value:
    result = computed(call.args[:1])
    result.statistic = ("norm", flat(call.argument(0)))
    return result


def call_object(call: Call, called_as: str) -> Value:
    """Calling a library's object: a network gives model output, and a tokenizer or a loss does not."""
    names = [thing.name for thing in call.things]
    if learning.is_model(called_as) or (
        any(map(learning.is_model, names)) and not words(called_as) & learning.NOT_MODELS
    ):
        return learning.model_output(call, call.args[0], call.inputs[1:])
    return computed(call.inputs[1:] or call.inputs)

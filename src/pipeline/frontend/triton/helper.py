"""cupane's way into Triton.

helper.py compile FOLDER    answers FOLDER/request.json with FOLDER/reply.json, and needs no GPU
helper.py record FILE SCRIPT [ARGUMENT...]    runs the script, and lists its launches in FILE

A specialisation is a dict of texts by parameter or option: {"x": "*fp16:16", "num_warps": "4"}.
"""
import ast, contextlib, functools, glob, hashlib, importlib.machinery, importlib.util, itertools, json
import linecache, math, multiprocessing, os, re, runpy, sys, time, traceback, types

OPTIONS = ("num_warps", "num_stages", "num_ctas", "maxnreg", "enable_fp_fusion", "launch_pdl", "debug")
USUAL = {"num_ctas": "1", "maxnreg": "None", "enable_fp_fusion": "True", "launch_pdl": "False", "debug": "False"}
SEARCH_SECONDS = 2
request, loaded, kernels = {}, {}, {}


class Refusal(Exception):
    pass


# Running only what the kernels need.

def names_in(node, context):
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, context)}


def reads(node):
    """The names that it takes from outside. A kernel's own x is not the script's."""
    if isinstance(node, ast.Name):
        return names_in(node, ast.Load)
    found = set().union(*map(reads, ast.iter_child_nodes(node)))
    if isinstance(node, (ast.FunctionDef, ast.Lambda)):
        own = names_in(node, ast.Store) | {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        return (found - own).union(reads(node.args), *map(reads, getattr(node, "decorator_list", ())))
    for loop in getattr(node, "generators", ()):
        found -= names_in(loop.target, ast.Store) - reads(loop.iter)
    return found


def sets(statement):
    """The names that a statement binds or changes."""
    if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
        return {statement.name}
    if isinstance(statement, (ast.Import, ast.ImportFrom)):
        return {(each.asname or each.name).split(".")[0] for each in statement.names}
    text = ast.unparse(statement)
    if isinstance(statement, ast.Expr):
        changed = re.match(r"(sys\.path|os\.environ)\.|(\w+)\.(append|extend|insert|update|add)\(", text)
        return {"*" if changed[1] else changed[2]} if changed else set()
    if isinstance(statement, (ast.Assign, ast.AugAssign, ast.AnnAssign)):
        target = re.match(r"(os\.environ|triton\.knobs)|(\w+)[.\[]", text)
        return {"*" if target[1] else target[2]} if target else names_in(statement, ast.Store)
    inner = (each for each in ast.iter_child_nodes(statement) if isinstance(each, (ast.stmt, ast.ExceptHandler)))
    return set().union(*map(sets, inner))


def is_jitted(node):
    return isinstance(node, ast.FunctionDef) and any(re.search(r"\bjit\b", ast.unparse(each)) for each in node.decorator_list)


class Torch:
    """Answers for the GPU, and imports torch only for anything else."""

    def __getattr__(self, name):
        if name != "cuda":
            return getattr(importlib.import_module("torch"), name)
        capability = divmod(request["arch"], 10)
        return types.SimpleNamespace(get_device_capability=lambda *_: capability, is_available=lambda: True)


class Loader:
    """Of the user's own modules. A statement runs when a name that it sets is first needed."""

    def __init__(self, path):
        self.path = path
        self.create_module = lambda spec: None

    def exec_module(self, module):
        text = request["files"].get(self.path)
        if text is None:
            text = importlib.util.decode_source(open(self.path, "rb").read())
        loaded[self.path] = self
        linecache.cache[self.path] = (len(text), None, text.splitlines(True), self.path)
        self.module, self.tree = module, ast.parse(text, self.path)
        self.waiting = [(each, sets(each)) for each in self.tree.body if not re.match(r"if __name__ ==", ast.unparse(each))]
        module.__getattr__ = self.get
        self.run({"*", "annotations"} | {each.name for each in ast.walk(self.tree) if is_jitted(each)})

    def run(self, names):
        chosen, needed = [], [(names, math.inf)]
        while needed:
            names, before = needed.pop()
            for each in [each for each in self.waiting if each[1] & names and each[0].lineno < before]:
                self.waiting.remove(each)
                statement = each[0]
                chosen.append(statement)
                # A function looks its names up when it is called; all else at once.
                bodies = [node for inner in ast.walk(statement) if isinstance(inner, ast.FunctionDef) for node in inner.body]
                needed.append((reads(statement), statement.lineno))
                needed.append((reads(statement) & set().union(*map(reads, bodies)), math.inf))
        flags = 0
        for statement in sorted(chosen, key=lambda each: each.lineno):
            if ast.unparse(statement) == "import torch":
                self.module.torch = Torch()
                continue
            code = compile(ast.Module([statement], []), self.path, "exec", flags)
            flags |= code.co_flags & __import__("__future__").annotations.compiler_flag
            exec(code, vars(self.module))

    def get(self, name):
        if not name.startswith("__") or name == "__all__":
            self.run({name})
        if name == "__all__" and name not in vars(self.module):
            self.run({each for _, names in self.waiting for each in names if not each.startswith("_")})
        if name not in vars(self.module):
            raise AttributeError(f"module {self.module.__name__!r} has no attribute {name!r}")
        return vars(self.module)[name]


def spec_for(name, path):
    is_package = os.path.basename(path) == "__init__.py"
    return importlib.util.spec_from_file_location(
        name, path, loader=Loader(path), submodule_search_locations=[os.path.dirname(path)] if is_package else None)


class Finder:
    @staticmethod
    def find_spec(name, folders=None, target=None):
        for folder in folders or sys.path:
            for ending in ("/__init__.py", ".py"):
                path = os.path.abspath(os.path.join(folder, name.rpartition(".")[2]) + ending)
                if path in request["files"]:
                    return spec_for(name, path)
        found = importlib.machinery.PathFinder.find_spec(name, folders)
        path = os.path.abspath(found.origin) if found and found.origin else ""
        is_own = path.endswith(".py") and not re.search(r"/(site|dist)-packages/|/lib(64)?/python3", path)
        return spec_for(name, path) if is_own and name.split(".")[0] not in ("triton", "torch") else None


def load(path):
    folder, name = os.path.dirname(path), os.path.basename(path)[:-3]
    sys.path.insert(0, folder)
    while folder + "/__init__.py" in request["files"]:
        folder, name = os.path.dirname(folder), os.path.basename(folder) + "." + name
    sys.path.insert(1, folder)
    sys.meta_path.insert(0, Finder)
    spec = spec_for(name, path)
    sys.modules.setdefault(name, module := importlib.util.module_from_spec(spec))
    spec.loader.exec_module(module)
    for name, value in list(vars(module).items()):
        kernel = types.SimpleNamespace(name=name, configs=[], is_derived=False)
        while isinstance(value, (triton.runtime.Autotuner, triton.runtime.Heuristics)):
            kernel.configs = getattr(value, "configs", kernel.configs)
            kernel.is_derived |= hasattr(value, "values") or any(each.pre_hook for each in kernel.configs)
            value = value.fn
        if isinstance(value, triton.JITFunction) and value.fn.__code__.co_filename == path:
            kernel.fn = value
            kernels[name] = kernel
    return spec.loader.tree


# Specialisations.

def spell(value):
    value = getattr(value, "value", value)
    return f"tl.{value.codegen_name()}" if isinstance(value, tl.dtype) else repr(value)


@functools.cache
def evaluate(text):
    if re.fullmatch(r"tl\.\w+", text):
        return getattr(tl, text[3:])
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        raise Refusal(f"{text} is no constant; write one like 128, True, 'relu' or tl.float16") from None


def parse(kernel, arguments):
    names, given = kernel.fn.arg_names, {}
    for position, argument in enumerate(arguments):
        named = re.fullmatch(r"(\w+) *= *(.*)", argument)
        if not named and position >= len(names):
            raise Refusal(f"{kernel.name} has only {len(names)} parameters: {', '.join(names)}")
        given.update([named.groups() if named else (names[position], argument)])
    return given


def of_config(config):
    return {name: spell(value) for name, value in config.all_kwargs().items() if name != "ir_override"}


def with_defaults(kernel, given):
    defaults = {each.name: spell(each.default) for each in kernel.fn.params if each.is_constexpr and each.has_default}
    return {"num_warps": "4", "num_stages": "3", **defaults, **given}


def title(kernel, given):
    names = kernel.fn.arg_names
    options = [f"{name}={text}" for name, text in sorted(given.items(), reverse=True) if name not in names and USUAL.get(name) != text]
    return f"{kernel.name}<{','.join([given.get(name, '?') for name in names] + options)}>"


def source_of(kernel, given, lists_all=True):
    signature, constants, attributes = {}, {}, {}
    for index, parameter in enumerate(kernel.fn.params):
        if parameter.name not in given:
            raise Refusal(f"{kernel.name} needs its parameter {parameter.name}, as in {propose(kernel, given)}")
        text = given[parameter.name]
        kind, _, divisor = text.partition(":")
        if parameter.is_constexpr or text == "None" or "1" in (text, divisor):
            constants[index,] = evaluate("1" if divisor == "1" and not parameter.is_constexpr else text)
            kind = "constexpr"
            # A launch reads a string as if it were a list of attributes.
            if lists_all and isinstance(constants[index,], str):
                attributes[index,] = [["tt.divisibility", 16]] if "D" in text else []
        elif not re.fullmatch(r"\*?k?([iu]\d+|fp\d\w*|bf16)|tensordesc<.*>", kind) or divisor not in ("", "16"):
            raise Refusal(f"{text} is no type for {parameter.name}; write one like *fp16:16, i32, i32:16, fp32 or 1")
        elif divisor or (lists_all and kind[0] in "*iu"):
            attributes[index,] = [["tt.divisibility", 16]] if divisor else []
        signature[parameter.name] = kind
    options = {name: evaluate(text) for name, text in given.items() if name not in signature}
    for name in options.keys() - known_options:
        raise Refusal(f"{name} is neither a parameter of {kernel.name} nor an option of Triton's")
    is_gluon = kernel.fn.is_gluon() and importlib.import_module("triton.experimental.gluon._runtime")
    return (is_gluon.GluonASTSource if is_gluon else triton.compiler.ASTSource)(kernel.fn, signature, constants, attributes), options


def guess(kernel, parameter):
    name = parameter.name
    if re.search(rf"\b{name} *== *[\"']", kernel.fn.src):
        return '""'
    if parameter.is_constexpr:
        return "False" if re.search(rf"\b(if|not|and|or) {name} *(:|and|or|else)", kernel.fn.src) else "64"
    if re.search("ptr|desc", name.lower()) or re.search(rf"(load|store|block_ptr|descriptor)\(\s*(base=)?{name}\b", kernel.fn.src):
        return "*fp16:16" if "tl.dot" in kernel.fn.src else "*fp32:16"
    strides = [each for each in kernel.fn.arg_names if each.startswith("stride_") and each[:-1] == name[:-1]]
    if len(strides) > 1 and name == strides[-1]:
        return "1"
    return "fp32" if re.search("scale|eps|alpha|beta", name) else "i32:16"


def propose(kernel, given):
    tuned = of_config(kernel.configs[0]) if kernel.configs else {}
    given = with_defaults(kernel, given)
    parts = [f"{each.name}={given.get(each.name) or guess(kernel, each)}" for each in kernel.fn.params if each.name not in tuned]
    return f"{kernel.name}<{', '.join(parts)}>"


def complete(kernel, given):
    """One for each autotune configuration, unless all that those set is given."""
    tuned = {name for config in kernel.configs for name in config.kwargs}
    if tuned <= given.keys():
        return [with_defaults(kernel, given)]
    return [with_defaults(kernel, {**of_config(config), **given}) for config in kernel.configs]


def renew(kernel, launches):
    """Recorded launches, with the configurations that the source has now."""
    launches = [{name: text for name, text in each.items() if name in kernel.fn.arg_names or name in OPTIONS} for each in launches]
    configs = [of_config(each) for each in kernel.configs]
    kept = [each for each in launches if not configs or any(config.items() <= {**USUAL, **each}.items() for config in configs)]
    if configs and not kernel.is_derived:
        kept = [{**each, **config} for each in launches for config in configs]
    return [with_defaults(kernel, each) for each in kept]


def read_cached(kernel, folder):
    """Triton's cache has a launch's types but not its constants. Those are found by its hash."""
    stem = os.path.join(folder, kernel.fn.__name__)
    metadata, code = json.load(open(stem + ".json")), open(stem + ".ttir").read()
    if f'loc("{request["path"]}"' not in code:
        return None
    heading = re.search(r"tt\.func public.*", code)[0]
    given = {name: spell(metadata[name]) for name in OPTIONS if name in metadata}
    for name, pointer, kind, rest in re.findall(r"%(\w+): (!tt\.ptr<)?(\w+)([^%]*)", heading):
        kind = {"f8E5M2": "fp8e5", "f8E4M3FN": "fp8e4nv", "i1": "u1"}.get(kind, re.sub(r"^f(?=\d)", "fp", kind))
        given[name] = ("*" if pointer else "") + kind + (":16" if "divisibility = 16" in rest else "")
    unknown = [each for each in kernel.fn.params if each.name not in given]
    kernel.types = {name: text for name, text in given.items() if name in kernel.fn.arg_names}
    # After a save, only a launch that came later can have the source's hash.
    if is_warm and os.path.getmtime(stem + ".json") < os.path.getmtime(request["path"]):
        return None
    sizes = set(re.findall(r"(?<=[<x])\d+(?=x)", code))
    literals = {repr(each.value) for each in ast.walk(loaded[request["path"]].tree)
                if isinstance(each, ast.Constant) and re.fullmatch(r"'\w{0,20}'|\d{1,4}", repr(each.value))}

    def choices(parameter):
        usual = guess(kernel, parameter)
        if not parameter.is_constexpr:
            return ["None" if usual[0] == "*" else "1"]
        if usual == '""':
            return [each for each in literals if each[0] == "'"]
        return ["False", "True"] + sorted(sizes | set(filter(str.isdigit, literals)), key=int) * (usual != "False")

    bases = [{**config, **given} for config in map(of_config, kernel.configs)
             if all(config[name] == given[name] for name in ("num_warps", "num_stages"))] or [given]
    its_backend = triton.compiler.make_backend(GPUTarget(**metadata["target"]))
    rest, key = [each for each in unknown if each.name not in bases[0]], None
    for *values, base, lists_all in itertools.product(*map(choices, rest), bases, (True, False)):
        trial = {**base, **dict(zip((each.name for each in rest), values))}
        source, options = source_of(kernel, trial, lists_all)
        key = key or triton.runtime.cache.get_cache_key(
            source, its_backend, its_backend.parse_options(options), get_cache_invalidating_env_vars()).split(source.hash())
        if hashlib.sha256(source.hash().join(key).encode()).hexdigest() == metadata["hash"]:
            return trial
        if time.monotonic() > kernel.deadline:
            return None


def named(kernel, given):
    return f"{kernel.name}<{','.join(f'{name}={text}' for name, text in given.items())}>"


def choose(tree, reply):
    for name, arguments in request["instances"]:
        if name not in kernels:
            raise Refusal(f"{name} is no Triton kernel of this file; there are: {', '.join(kernels) or 'none'}")
        yield from ((kernels[name], each) for each in complete(kernels[name], parse(kernels[name], arguments)))
    callees = {ast.unparse(each.func) for function in ast.walk(tree) if is_jitted(function)
               for each in ast.walk(function) if isinstance(each, ast.Call)}
    for kernel in kernels.values() if not request["instances"] else ():
        launches = [parse(kernel, arguments) for name, arguments in request["launches"] if name == kernel.name]
        paths = [] if launches else glob.glob(f"{glob.escape(request['cache'])}/*/{kernel.fn.__name__}.ttir")
        kernel.deadline = time.monotonic() + SEARCH_SECONDS
        for path in sorted(paths, key=os.path.getmtime, reverse=True)[:64]:
            with contextlib.suppress(OSError, ValueError, KeyError, TypeError, Refusal):
                found = read_cached(kernel, os.path.dirname(path))
                launches += [found] if found else []
                reply["learned"] += [named(kernel, found)] if found else []
        usable = [each for each in renew(kernel, launches) if set(kernel.fn.arg_names) <= each.keys()]
        yield from ((kernel, each) for each in usable)
        if not usable and kernel.name not in callees:
            reply["proposals"].append(propose(kernel, launches[0] if launches else getattr(kernel, "types", {})))


# Compiling.

def diagnose(error):
    """The innermost place in the user's own code, and the first cause."""
    path, line, message = None, 0, ""
    while error:
        frames = [(each.filename, each.lineno) for each in traceback.extract_tb(error.__traceback__)]
        frames += [(error.filename, error.lineno)] if isinstance(error, SyntaxError) else []
        for each, loader in loaded.items() if hasattr(error, "node") else ():
            for function in filter(is_jitted, ast.walk(getattr(loader, "tree", ast.Pass()))):
                if (error.src or "").startswith(f"def {function.name}("):
                    frames.append((each, function.lineno + getattr(error.node, "lineno", 1) - 1))
        path, line = next((each for each in reversed(frames) if each[0] in loaded), (path, line))
        if hasattr(error, "node"):
            message = error.error_message or message
        else:
            message = str(error) if isinstance(error, Refusal) else f"{type(error).__name__}: {getattr(error, 'msg', None) or error}"
        if isinstance(error, ImportError):
            message += f"; install it for {sys.executable}, or name another Python with --python"
        error = error.__cause__
    return {"path": path, "line": line, "message": message.strip() or "Triton could not compile this"}


def compile_one(index):
    kernel, given = chosen[index]
    try:
        source, options = source_of(kernel, given)
        with open(f"{sys.argv[2]}/{index}.log", "w") as log, contextlib.redirect_stdout(log):
            built = triton.compile(source, target=target, options=options)
        return {"cubin": next(path for name, path in built.metadata_group.items() if name.endswith(".cubin"))}
    except Exception as error:
        return {"error": diagnose(error)}


def answer(reply):
    global target, known_options, chosen
    target = GPUTarget("cuda", request["arch"], 32)
    known_options = set(vars(triton.compiler.make_backend(target).parse_options({})))
    triton.runtime.driver.set_active(types.SimpleNamespace(get_current_target=lambda: target, get_current_device=lambda: 0))
    tree = load(request["path"])
    by_title = {title(*each): each for each in choose(tree, reply)}
    chosen = list(by_title.values())
    reply["kernels"] = [{"title": text, "parameters": kernel.fn.arg_names} for text, (kernel, _) in by_title.items()]
    wanted = [i for i, text in enumerate(by_title) if text not in request["done"]]
    if request["first"] is not None:
        wanted = [i for i, text in enumerate(by_title) if request["first"] in text][:1] or wanted[:1]
    if len(wanted) > 1:
        triton.runtime.cache.triton_key()
        with multiprocessing.get_context("fork").Pool(request["jobs"]) as pool:
            results = pool.map(compile_one, wanted, 1)
    else:
        results = map(compile_one, wanted)
    for index, result in zip(wanted, results):
        reply["kernels"][index].update(result)


def warm_up(folder):
    @triton.jit
    def empty(p):
        tl.store(p, 0.0)
    triton.compile(triton.compiler.ASTSource(empty, {"p": "*fp32"}), target=GPUTarget("cuda", 80, 32))
    open(folder + "/ready", "w").close()
    while not os.path.exists(folder + "/request.json"):
        time.sleep(0.001)


def record(path, script):
    def note(fn, compile, **_):
        function = fn.jit_function
        given = {}
        for index, name in enumerate(function.arg_names):
            kind = compile["signature"][name]
            is_aligned = compile["configs"][0].get((index,))
            given[name] = spell(compile["constants"][index,]) if kind == "constexpr" else f"{kind}{':16' * bool(is_aligned)}"
        options = json.loads(compile["specialization_data"])["options"]
        given.update({name: spell(options[name]) for name in OPTIONS if name in options})
        with open(path, "a") as launches:
            print(os.path.abspath(function.fn.__code__.co_filename), options["arch"],
                  named(types.SimpleNamespace(name=function.__name__), given), sep="\t", file=launches)
    triton.knobs.runtime.jit_post_compile_hook = note
    sys.argv, sys.path[0] = sys.argv[3:], os.path.dirname(script)
    runpy.run_path(script, run_name="__main__")


try:
    import triton
except ImportError as error:
    sys.exit(f"{sys.executable} cannot import Triton ({error}); install it there, or name another Python with --python")
if not (3, 5) <= tuple(map(int, re.findall(r"\d+", triton.__version__)[:2])) < (4, 0):
    sys.exit(f"{sys.executable} has Triton {triton.__version__}, and cupane drives 3.5 and 3.6; name another Python with --python")
import triton.language as tl
from triton._C.libtriton import get_cache_invalidating_env_vars
from triton.backends.compiler import GPUTarget

if sys.argv[1] == "record":
    record(*sys.argv[2:4])
else:
    is_warm = not os.path.exists(sys.argv[2] + "/request.json")
    if is_warm:
        warm_up(sys.argv[2])
    request.update(json.load(open(sys.argv[2] + "/request.json")))
    triton.knobs.nvidia.dump_ptxas_log = True
    os.chdir(request["directory"])
    reply = {"version": triton.__version__, "kernels": [], "proposals": [], "learned": []}
    try:
        answer(reply)
    except (Exception, SystemExit) as error:
        reply["error"] = diagnose(error)
    reply["files"] = list(loaded)
    reply["tools"] = [triton.__file__, triton.knobs.nvidia.ptxas.path]
    with open(sys.argv[2] + "/reply.json", "w") as file:
        json.dump(reply, file)
    os._exit(0)

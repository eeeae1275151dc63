"""The words and phrases that show what a sentence wants done with a file."""


def _words(text: str) -> frozenset[str]:
    """An underscore joins the syllables of a Vietnamese word."""
    return frozenset(word.replace("_", " ") for word in text.split())


# Verbs that change their object, and also the file that the work is put in.
CHANGES = _words(
    """add adjust alter amend annotate append augment author build bump change clean complete
    configure consolidate correct create declare define delete deprecate develop document draft drop
    edit enhance expand extend fill finalize finish fix flesh generate harden implement improve init
    initialise initialize insert instrument introduce localize migrate modify move optimize
    overhaul overwrite patch polish populate prune rebuild record redesign refactor refine refresh
    regenerate reimplement remove rename reorganize replace restructure revise rework rewrite
    scaffold setup simplify split strip stub style tidy touch translate trim tweak update upgrade
    write
    actualizar agregar añadir crear eliminar escribir implementar modificar adicionar atualizar
    criar escrever remover ajouter créer implémenter modifier добавить изменить обновить реализовать
    создать написать sửa thêm tạo xóa xoá viết cập_nhật chỉnh_sửa thay_đổi bổ_sung
    创建 新建 新增 添加 更新 修改 扩展 实现 编写 删除 重构"""
)
# Verbs that change only the file that the work is put in: "import a.py in b.py".
PUTS = _words(
    """apply attach bind call capture connect convert copy disable display emit enable enforce
    export expose extract handle hook import include inject install integrate link list log make map
    mark mention merge mount note pass pin place plug port propagate provide put re-export register
    render return route save set show store surface swap switch thread track wire wrap
    đăng_ký khai_báo tích_hợp"""
)
READS = _words(
    """analyse analyze assert audit benchmark check compare confirm consult ensure examine execute
    explore find follow grep identify inspect investigate lint load locate look measure observe open
    parse profile re-run read rerun research review run scan search see study test trace understand
    validate verify
    ejecutar revisar validar verificar executar rodar vérifier проверить запустить chạy đọc xem
    运行 执行 验证 检查 确认 阅读"""
)
REMOVES = _words(
    "delete drop export extract move prune re-export remove strip eliminar remover xóa xoá"
)
# Verbs that leave their object as it is.
TAKES = _words("call convert copy import include link list mention pass port render return show")
# Reading verbs that often describe code to be written.
ENSURES = _words("assert ensure find load open parse profile scan search test validate")
# In a list of outputs: "modified a.py".
CHANGED = _words("added created edited extended modified new rewritten updated")

# Before an order: "and then add", "you must also update".
LEADS = _words(
    """, : + & - → also and but finally first just must need needs next now or please should then
    to will y e et и và hãy"""
)
# Before "In FILE, add …".
SEQUENCE = _words(", also finally next then")
FORBIDS = _words(
    """avoid cannot don't dont instead neither never no nor not nothing rather shouldn't mustn't
    without won't zero sin não không đừng не 不"""
)
PLACES = _words(
    "at in inside into onto to under within dans em en na no à в trong vào tại ở khỏi 在"
)
LABELS = _words(
    """archivo archivos arquivo arquivos caminho deliverable deliverables fichier file file(s) files
    location output path paths ruta target файл 文件 路径 ファイル 파일"""
)
PARTS = _words("beginning block body bottom end header section start top")
# Between a verb or a preposition and its file, these say nothing.
FILLERS = _words(
    """a an both class component current doc empty existing failing file files initial main module
    out page project root script shared skeleton spec test tests the top-level unit up"""
)
JOINS = _words(", + & / and or plus y e et и và 和 与")

# Directly before a file, these make it a source.
SOURCES = _words(
    """about after against alongside as before beside by calling calls consume consumes consuming
    covering covers depends dependencies for from importing imports input inputs of on over per
    prerequisites reading reads requires running runs source than through use uses using via with
    con com de desde según conforme selon theo từ 从 根据 按照 使用 通过"""
)
# Anywhere shortly before a file, these make it a model to follow.
MODELS = _words(
    """according analogous cf compare copying e.g eg follow following follows inspired like
    matches match matching mimic mirror mirroring mirrors modeled modelled ref refer reference
    references referencing reuse reuses reusing same see similar unlike
    giống như theo_mẫu tham_khảo 参考 参照"""
)
# Also subjects of work, as in "reference data". They cite a file only with a word of POINTERS.
TOPICS = _words("compare follow following match matches matching ref reference references same")
POINTERS = _words("as existing how that the those what")
# Before "in", these say that something is there already.
EXISTING = _words(
    """already approach as convention conventions declared defined described detailed documented
    done established example examples exist exists found given identified idiom implemented is are
    laid link links listed live lives located one ones outlined pattern patterns point pointing
    points provided relative seen shown specified stated stays those used"""
)
# After "requires": the file that follows is changed.
EDITS = _words("change changes edit edits modification modifications update updates")
# After "must be": the file that follows is changed.
DONE_IN = _words("added changed declared exported implemented mounted registered updated wired")
# Before "to", these lead into an order, and not into a purpose.
URGES = _words("forget have need needs remember sure")
MAY = _words("can could may might would")
# These start a clause that describes the work. A file in it need not be where the work goes.
CLAUSES = _words(
    """asserting asserts because if once since so that unless until verifies verifying when where
    whether which while whose"""
)

FILE = "<file>"  # stands for any other file in the sentence
VERBS = CHANGES | PUTS | READS
ITEMS = JOINS | FILLERS | {FILE}

CITED_AFTER = r"""(?x)
    ['’]s\b
    | \s(?:patterns?|conventions?|style)\b
    | \sas\ (?:an?\ |the\ )?(?:model|ref|templ|exam|guide)\b  # FILE as a model
    | [\s(—–:-]+ (?:(?:is|are|stays|remains|must|be)\s+){0,2}  # FILE must be unchanged
      (?:unchanged|untouched|read-only|not\ (?:be\ )?(?:changed|modified|touched|edited))"""
CHANGED_AFTER = r"""(?x)
    \s+(?:(?:must|should|will|needs\ to|has\ to)\ be|needs)\s+(?:also\ )?  # FILE must be updated
    (?:updat|modif|extend|chang|edit|rewrit|a\ new\ )
    | \s\((?:new|modif|updat|edit)\w*(?:\ file)?\)  # FILE (new file)"""
TARGET = r"""(?x)
    (?:(?:,|\sand)\s\S+){0,9}  # FILE, dist and out
    \s(?:to|into|from)\s(?!\S*/`?(?:\s|$))  # to, but not to a folder
    (?:\S+\s){0,4}?\S*\.[a-z]  # the root .gitignore"""
BAN_LABEL = r"""(?xi)
    (?:\bnot|n't|never|out\ of\ scope|off.limits)  # **Do not touch:**
    (?:\ (?:do|touch|modify|change|edit))?[*:]+$"""
SCRATCH = r"""(?x)
    \bit\(['"] | \btest_\w+`?:  # test_empty: write FILE
    | \btmp_path | \btemp(?:orary)?\ dir
    | ^\s*\w+\ =[ ]  # path = FILE"""
ANOTHER_TASK = r"(?<!this )\b(?:task|plan|link|phase)\b\S*(?: \S+)? will [^,]*$"  # task 4 will add
TEST_PATH = r"(?:\b|_)(?:tests?|e2e)(?:\b|_)|[._]spec\.|Tests?\b"

import pytest

from sitegen import BuildError, execute, kernel


@pytest.fixture
def runs(monkeypatch):
    """The pages that reached the kernel, which these tests of the cache do not start."""
    seen = []

    def record(page):
        seen.append(page)
        return [[] for _ in page.code_cells], execute.rent_is_simulated()

    monkeypatch.setattr(kernel, "run_in_kernel", record)
    monkeypatch.setattr(execute, "rent_is_simulated", lambda: False)
    return seen


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("tutorials/01_one.py", "Title", "Other title", 1),
        ("tutorials/01_one.py", "A line", "A curve", 1),
        ("tutorials/01_one.py", "x = 1", "x = 2", 2),
        ("interp_lib/__init__.py", "", "# new", 2),
        ("interp_lib/data.csv", "1", "2", 2),
        ("requirements.lock", "numpy==", "numpy==0", 2),
    ],
)
def test_a_page_runs_again_for_code_library_data_and_lock_but_not_for_prose(
    project, runs, name, old, new, expected
):
    project.write("interp_lib/data.csv", "1")
    execute.execute(project.tutorial('# %% alt="A line"\nx = 1'))
    project.edit(name, old, new)
    execute.execute(project.page("01_one"))
    assert len(runs) == expected


@pytest.mark.parametrize("any_version", [False, True])
def test_real_and_simulated_data_never_share_a_cache_entry(project, runs, monkeypatch, any_version):
    page = project.tutorial("# %%\nload_rent")
    for simulated in [True, False, True, False]:
        monkeypatch.setattr(execute, "rent_is_simulated", lambda answer=simulated: answer)
        assert execute.execute(page, any_version=any_version).simulated is simulated
    assert len(runs) == 2


def test_a_failing_cell_is_named_by_file_line_and_number(project):
    page = project.tutorial("# %%\nx = 1", '# %% tags=["check"]\nassert x == 2')
    with pytest.raises(BuildError, match=r"(?s)01_one.py:8 \(cell 3\) failed.*AssertionError"):
        execute.execute_all([page])


def test_a_warning_fails_unless_its_cell_is_meant_to_warn(project):
    page = project.tutorial(
        '# %% tags=["warns"]\nimport warnings\nwarnings.warn("meant")',
        '# %%\nwarnings.warn("not meant")',
    )
    with pytest.raises(BuildError, match=r"\(cell 3\) warned:\nUserWarning: not meant"):
        execute.execute(page)


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda _: b"{}", lambda b: b[:-9], lambda b: b[:20] + b"??" + b[22:]],
    ids=["empty", "replaced", "cut short", "changed"],
)
def test_a_damaged_cache_entry_is_a_miss_and_is_then_mended(project, runs, damage):
    page = project.tutorial("# %%\nx = 1")
    execute.execute(page)
    [entry] = project.root.glob(".cache/**/*.gz")
    entry.write_bytes(damage(entry.read_bytes()))
    execute.execute(page)
    execute.execute(page)
    assert len(runs) == 2

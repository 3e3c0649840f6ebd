from ingo_filter import Filter, Term

TERMS = [Term("zorblax"), Term("quux")]


def terms(verdict):
    return [evidence.term for evidence in verdict.evidence]


def test_a_stage_sees_a_whole_batch_and_can_overrule_earlier_findings():
    sizes = []

    def excuse_questions(batch):
        sizes.append(len(batch))
        for reading in batch:
            if reading.text.endswith("?"):
                reading.findings = [found for found in reading.findings if found.term != "zorblax"]

    requests = [("zorblax or quux?", (), None), ("zorblax", (), None)]
    assert list(map(terms, Filter(TERMS, stages=[excuse_questions]).check_many(requests))) == [["quux"], ["zorblax"]]
    assert sizes == [2]


def test_a_stage_that_fails_changes_nothing(caplog):
    def clears_then_fails(batch):
        batch[0].findings.clear()
        raise KeyError(batch[0].text)

    assert terms(Filter(TERMS, stages=[clears_then_fails]).check("zorblax")) == ["zorblax"]
    assert "clears_then_fails" in caplog.text
    assert "zorblax" not in caplog.text


def test_a_detector_sees_what_was_found_before_it():
    def escalate(reading):
        return [found._replace(signal="twice", score=1.0) for found in reading.findings[1:]]

    assert Filter(TERMS, detectors=[escalate]).check("zorblax quux").evidence[0].signal == "twice"

"""Learning from a draft, against the real server and worker."""

from playwright.sync_api import expect

from tests.browser.steps import import_file, open_tab, press

KINDS = ["16 x 2 gives 48,2,1,1", "it is 48,1,0,1", "16 x 2 gives 30,1,1,0", "<b>lots</b>,0,0,0"]


def test_lock_a_trait_learn_take_one_compare_stop_and_learn_all(page):
    page.get_by_label("Name").fill("Learning")
    press(page, "Create project")
    press(page, "Import responses")
    import_file(page, "item,response,score,method,answer\n" + "".join(f"pizza,{kind}\n" * 16 for kind in KINDS))
    expect(page.locator(".steps")).to_contain_text("64 responses")
    expect(page.locator("#jobs form")).to_have_count(0)
    open_tab(page, "Rubric")
    press(page, "New draft")
    page.get_by_label("Name of the trait").fill("<i>Working</i>")
    with page.expect_response(lambda answer: answer.request.method == "PUT" and "2*16" in answer.request.post_data):
        page.get_by_label("Math rule").fill("2*16")

    open_tab(page, "Learn")
    expect(page.get_by_label("answer teaches")).to_have_value("new")
    page.get_by_label("Start from").select_option(label="Draft 1")
    expect(page.get_by_label("method teaches")).to_have_value("0")
    expect(page.get_by_label("answer teaches")).to_have_value("new")
    page.get_by_label("method teaches").select_option("")
    expect(page.locator("#drift")).to_be_visible()
    page.get_by_label("Lock the trait <i>Working</i>").check()
    expect(page.locator("#drift")).to_be_hidden()
    press(page, "Start learning")
    expect(page.locator("#run-figures")).to_contain_text("The draft had 1 rule")
    expect(page.locator("#run-figures dd").first).to_have_text("1.000")
    expect(page.locator("#run-chart .legend")).to_contain_text("Restart 2")
    expect(page.locator(".differences")).to_contain_text("Trait “answer”")
    press(page, "Take answer")
    expect(page.locator(".differences")).to_contain_text("The two rubrics are the same.")

    open_tab(page, "Learn")
    page.get_by_label("Paper").check()
    page.get_by_text("Advanced").click()
    expect(page.get_by_label("Restarts")).to_have_attribute("placeholder", "5")
    page.get_by_label("Iterations", exact=True).fill("5000000")
    page.get_by_label("Iterations per temperature").fill("20000")
    page.get_by_label("Restarts").fill("20")
    press(page, "Start learning")
    expect(page.locator("#run-state")).to_have_text("Annealing")
    expect(page.locator("#run-time")).to_contain_text("left")
    press(page, "Stop, and keep the best so far")
    expect(page.get_by_text("This is the best rubric that it had found.")).to_be_visible()

    open_tab(page, "Learn")
    for box in page.get_by_label("Compare run").all():
        box.check()
    press(page, "Compare the ticked runs")
    expect(page.get_by_role("row", name="Restarts")).to_contain_text("20")

    page.get_by_role("navigation", name="Breadcrumbs").get_by_role("link", name="Learning").click()
    press(page, "Learn all items")
    press(page, "Start learning")
    expect(page.locator("#latest-runs tbody")).to_contain_text("Done")

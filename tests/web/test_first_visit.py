from playwright.sync_api import expect

from browsing import check_page


def test_a_carer_sets_a_password_with_the_code_and_gives_the_child_a_sign_in(site):
    page = site.visit()
    check_page(page, "welcome")
    page.get_by_label("Set-up code").fill("0000-0000-0000")
    page.get_by_label("New password").fill("three plain words")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not the set-up code")
    expect(page.get_by_label("New password")).to_have_value("three plain words")
    page.get_by_label("Set-up code").fill(site.code.lower().replace("-", " "))
    page.keyboard.press("Enter")
    expect(page.get_by_text("Signed in as the carer")).to_be_visible()

    page.goto("/set-up/sign-ins")
    page.get_by_label("New password for the child").fill("otter")
    page.get_by_role("button", name="Save the child’s password").click()
    expect(page.get_by_text("The child’s password is saved.")).to_be_visible()
    check_page(page, "sign-ins")

    page.get_by_role("button", name="Sign out").click()
    page.get_by_role("radio", name="Child").check()
    check_page(page, "sign-in")
    page.get_by_label("Password").fill("otter")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Signed in as the child")).to_be_visible()
    page.goto("/set-up/sign-ins")
    expect(page.get_by_text("A carer can.")).to_be_visible()
    check_page(page, "refusal")

for (const button of document.querySelectorAll(".copy")) {
  button.addEventListener("click", async () => {
    const sql = button.closest("details").querySelector("pre");
    getSelection().selectAllChildren(sql);
    await navigator.clipboard?.writeText(sql.textContent);
  });
}

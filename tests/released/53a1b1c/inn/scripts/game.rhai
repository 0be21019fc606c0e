const first_level = "yard";
const controls = #{ menu: ["enter"] };
const save_name = "inn";

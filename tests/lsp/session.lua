-- A user's session in Neovim, on a plan in which a and b conflict. Prints what it saw as JSON.
local seen = {}

local function name(buffer)
  return vim.fs.basename(vim.api.nvim_buf_get_name(buffer))
end

local function wait(what, condition)
  assert(vim.wait(60000, condition, 20), 'never saw ' .. what)
end

local function errors()
  return vim.diagnostic.get(nil, { severity = vim.diagnostic.severity.ERROR })
end

local function shows(expected)
  wait(vim.inspect(expected), function()
    return vim.deep_equal(expected, vim.tbl_map(function(found)
      return name(found.bufnr) .. ' ' .. found.code
    end, errors()))
  end)
end

local function write_line(after, text)
  vim.fn.search(after, 'w')
  vim.api.nvim_set_current_line(text)
  vim.cmd('normal! $')
end

local function fix_a_closed_file()
  vim.cmd.edit('.oh-my-link/tasks/a.json')
  shows({ 'b.json file-conflict' })
  vim.fn.search('app.py')
  vim.lsp.buf.code_action({ context = { only = { 'quickfix' } }, apply = true })
  wait('the fix', function()
    return vim.bo[vim.fn.bufnr('b.json')].modified
  end)
  shows({})
  vim.cmd('silent wall')
end

local function type_a_dependency()
  vim.cmd.edit('.oh-my-link/tasks/c.json')
  write_line('depends_on', '"note": "🚀é", "depends_on": ["gone"],')
  shows({ 'c.json unknown-dependency' })
  local found = errors()[1]
  seen.underlined = vim.api.nvim_get_current_line():sub(found.col + 1, found.end_col)

  write_line('depends_on', '"note": "🚀é", "depends_on": [" ')
  shows({ 'c.json invalid-file' })
  local client = vim.lsp.get_clients({ name = 'plangate' })[1]
  local at = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local items = client:request_sync('textDocument/completion', at, 60000).result
  seen.completions = vim.tbl_map(function(item) return item.label end, items)
end

local function follow_it_and_delete_the_task()
  write_line('depends_on', '"depends_on": ["a"],')
  vim.cmd('normal! Fa')
  vim.lsp.buf.definition()
  wait('the jump', function() return name(0) ~= 'c.json' end)
  seen.definition = name(0)
  os.remove('.oh-my-link/tasks/a.json')
  wait('two unknown dependencies', function() return #errors() == 2 end)
end

local ok, failure = pcall(function()
  fix_a_closed_file()
  type_a_dependency()
  follow_it_and_delete_the_task()
end)
if ok then
  io.stdout:write(vim.json.encode(seen))
  vim.cmd('qall!')
else
  io.stderr:write(failure, vim.inspect(errors()))
  vim.cmd('cquit!')
end

name: 简体中文
order: 2

# Words that scale the digits before them, for comparing numbers between languages.
multipliers:
  千: 1000
  万: 10000
  百万: 1000000
  千万: 10000000
  亿: 100000000

# A term that fails the build, and what to write instead.
banned:
  模型不可知: 模型无关
  部分相关: 部分依赖
  冰图: ICE 图
  互换重要性: 置换特征重要性
  杂质: 不纯度

# The words of the theme.
labels:
  tagline: 表格数据模型解释的教程与示例。
  home: 首页
  tutorials: 教程
  tutorial: 教程
  gallery: 示例库
  recipe: 示例
  reference: 参考
  skip: 跳到正文
  menu: 菜单
  sections: 栏目
  contents: 本页内容
  language: 语言
  change_language: 切换语言
  theme: 切换浅色与深色模式
  previous: 上一页
  next: 下一页
  search: 搜索
  no_results: 没有找到相关页面。
  search_failed: 搜索索引加载失败，正在重试……
  copy: 复制代码
  copied: 已复制
  solution: 解答
  download: 下载 Notebook
  install: 安装方法
  install_page: '安装本页所需的包：'
  install_macos: 在 macOS 上，请先运行 `brew install libomp`。
  install_notebook: 运行本 Notebook 之前，请先安装本库及其用到的软件包：
  online: 在网站上阅读本页
  interactive: 加载交互式图表
  interactive_failed: 图表加载失败，请重试
  interactive_keys: 拖动即可旋转图表。使用键盘时，方向键用于旋转，+ 和 - 用于缩放。
  reset_view: 重置视角
  no_webgl: 交互式图表需要 WebGL，但当前浏览器不支持或未启用。
  enlarge: 放大
  enlarged: 放大的图表
  pan: 拖动或按方向键可查看其余部分。
  close: 关闭
  example_names: names 是示例数据的显示名称，换用自己的数据时请改写或删除
  sklearn_only: 只用 scikit-learn
  used_in: 用到它的示例
  simulated: 由于无法下载真实的租房数据，本页使用模拟房源生成。页面中的图表和数字不代表真实房源。
  meaning: 含义
  source: 本页的源文件
  report: 报告错误
  not_found: 找不到页面
  not_found_help: 网址可能有误，页面也可能已经移动。请试试上方的搜索或菜单。
  licence: 代码与文字采用 MIT 许可证。各数据集保留各自的署名与使用条款。

# The questions of the gallery, in order.
groups:
  importance: 哪些特征重要？
  effects: 特征怎样影响预测？
  together: 特征如何共同起作用？
  rows: 为什么得到这个预测？依据什么规则？
  project: 怎样用到自己的项目里？
